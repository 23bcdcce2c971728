#include "replay/nunit/known_tree.hpp"

#include <algorithm>
#include <unordered_map>

#include "replay/nunit/parts.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {

/// Results come children first, in the order in which they end. NUnit's own order is by name.
std::shared_ptr<const Tree> tree_of_results(const Trace& trace) {
    std::unordered_map<std::string_view, std::vector<const Test*>> children;
    std::vector<const Test*> waiting;
    for (const Test& test : trace.ran)
        (test.type == "Assembly" ? waiting : children[test.parent_id]).push_back(&test);
    if (waiting.size() != 1) return nullptr;
    auto tree = std::make_shared<Tree>();
    while (!waiting.empty()) {
        const Test& test = *waiting.back();
        waiting.pop_back();
        tree->add(test, 0);
        auto below = children.extract(test.id);
        if (!below) continue;
        std::ranges::stable_sort(below.mapped(), {}, &Test::full_name);
        waiting.insert(waiting.end(), below.mapped().rbegin(), below.mapped().rend());
    }
    return tree;
}

KnownTree known_tree(const AdapterRun& run) {
    const Trace& trace = *run.trace;
    if (run.listing_check.tree != nullptr) return {run.listing_check.tree, true};
    if (!run.integrity.whole_tree) return {};
    if (run.prefiltered()) return {&trace.tree, false};
    if (run.explored_everything()) return {&trace.tree, true};
    const auto size = count_in(trace, group::run_end, "testcasecount");
    if (run.integrity.whole_results && size == trace.finished.size()) {
        if (auto tree = tree_of_results(trace); tree && tree->cases() == size)
            return {tree.get(), true, tree};
    }
    return {&trace.tree, size == trace.tree.cases()};
}

}  // namespace testtape::nunit
