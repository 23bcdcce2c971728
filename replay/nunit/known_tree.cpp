#include "replay/nunit/known_tree.hpp"

#include <algorithm>
#include <unordered_map>

#include "replay/nunit/parts.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {

/// Results come children first, in the order in which they end. NUnit's own order is by name.
std::shared_ptr<const Tree> tree_of_results(const Trace& trace) {
    std::unordered_map<std::string_view, std::vector<const Ended*>> children;
    std::vector<const Ended*> waiting;
    for (const Ended& test : trace.ran)
        (test.node.type == "Assembly" ? waiting : children[test.parent_id]).push_back(&test);
    if (waiting.size() != 1) return nullptr;
    auto tree = std::make_shared<Tree>();
    tree->expect(trace.finished.size());
    while (!waiting.empty()) {
        const Ended& test = *waiting.back();
        waiting.pop_back();
        tree->add(test.node, test.parent_id);
        auto below = children.extract(test.node.id);
        if (!below) continue;
        std::ranges::stable_sort(below.mapped(), {},
                                 [](const Ended* each) -> auto& { return each->node.full_name.str(); });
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
