#include "analyzers/diff/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

#include "analyzers/diff/causes.hpp"
#include "analyzers/diff/differences.hpp"
#include "analyzers/diff/parting.hpp"
#include "analyzers/diff/test_changes.hpp"

namespace testtape::diff {
namespace {

void remark_on_coverage(std::string_view side, const Diagnosis& own, const Diagnosis& other,
                        RunComparison& runs) {
    const Completeness& completeness = own.completeness;
    if (completeness.results) return;
    if (completeness.reported) {
        if (other.completeness.results)
            runs.remarks.push_back(fmt::format("{} shows only the tests that were reported", side));
    } else if (completeness.reported_count) {
        const auto named = static_cast<std::size_t>(std::ranges::count_if(own.run.tests, has_result));
        if (named >= *completeness.reported_count) return;
        runs.remarks.push_back(fmt::format("{} names {} of its {}; the others are compared by count", side,
                                           grouped(named), counted(*completeness.reported_count, "result")));
    } else if (!completeness.assembly || !other.completeness.assembly || other.completeness.results ||
               !own.run.complete) {
        runs.partial = true;
        runs.remarks.push_back(
            fmt::format("{} does not show all results; only what it shows is compared", side));
    }
}

RunComparison compare_runs(const Diagnosis* a, const Diagnosis* b,
                           const run::CommitChanges& between_commits) {
    RunComparison runs{a, b};
    const CommonNames names(*a, *b);
    const run::Origin of_a(*a);
    const run::Origin of_b(*b);
    runs.code = {of_a, of_b, between_commits};
    runs.differences = differences_between(names, *a, *b);
    add_differences(names, of_a, of_b, runs);
    compare_tests(names, runs);
    runs.parting = parting_in_stages(names, runs);
    const bool in_stages = runs.parting.has_value();
    if (!in_stages) runs.parting = parting_in_results(runs);
    if (runs.parting) find_causes(names, of_a, of_b, in_stages, runs);
    remark_on_coverage("A", *a, *b, runs);
    remark_on_coverage("B", *b, *a, runs);
    const auto shows_any = [](const Diagnosis* run) {
        return run->completeness.reported_count > 0U || std::ranges::any_of(run->run.tests, has_result);
    };
    runs.undetermined = runs.partial && !runs.parting && runs.tests_alike == 0 &&
                        (shows_any(a) || shows_any(b)) &&
                        !(a->completeness.reported_count && b->completeness.reported_count);
    if (runs.undetermined)
        runs.no_cause =
            "the two have no result in common. To compare the runs, record both with testtape record";
    if (names.random() > 0) {
        runs.remarks.push_back(
            fmt::format("taken for random, and matched: the long numbers in the names of {}",
                        counted(names.random(), "test")));
    }
    return runs;
}

/// A result file does not mention an assembly in which no test matched.
RunComparison on_one_side(const Diagnosis* a, const Diagnosis* b, const Report& other) {
    const Diagnosis& run = a != nullptr ? *a : *b;
    const bool no_results = (run.completeness.reported || run.completeness.results) &&
                            std::ranges::none_of(run.run.tests, has_result);
    const auto has_explainer = [](const Diagnosis& each) { return each.explainer != nullptr; };
    return {.a = a,
            .b = b,
            .idle = no_results && run.run.complete && std::ranges::none_of(other.runs, has_explainer)};
}

/// How many characters two paths share at their ends, as `net8.0/A.dll` does with itself.
std::ptrdiff_t shared_end(const Diagnosis* a, const Diagnosis* b) {
    const std::string& x = a->naming.location;
    const std::string& y = b->naming.location;
    return std::ranges::mismatch(x.rbegin(), x.rend(), y.rbegin(), y.rend()).in1 - x.rbegin();
}

}  // namespace

std::vector<RunComparison> compare(const Report& a, const Report& b,
                                   const run::CommitChanges& between_commits) {
    if (a.runs.size() == 1 && b.runs.size() == 1)
        return {compare_runs(&a.runs.front(), &b.runs.front(), between_commits)};
    // Some result files have their paths in lower case.
    std::map<std::string, std::array<std::vector<const Diagnosis*>, 2>> by_assembly;
    for (const Diagnosis& run : a.runs) by_assembly[upper_cased(run.run.assembly)][0].push_back(&run);
    for (const Diagnosis& run : b.runs) by_assembly[upper_cased(run.run.assembly)][1].push_back(&run);
    std::vector<RunComparison> all;
    for (auto& [assembly, sides] : by_assembly) {
        auto& [of_a, of_b] = sides;
        for (const Diagnosis* run : of_a) {
            const auto best = std::ranges::max_element(
                of_b, {}, [&](const Diagnosis* other) { return shared_end(run, other); });
            // It is left to a later run of A that is nearer to it, if there are too few for all.
            const auto later = std::span(of_a).subspan(
                static_cast<std::size_t>(std::ranges::find(of_a, run) - of_a.begin()));
            const bool takes =
                best != of_b.end() &&
                (later.size() <= of_b.size() || std::ranges::none_of(later, [&](const Diagnosis* other) {
                     return shared_end(other, *best) > shared_end(run, *best);
                 }));
            all.push_back(takes ? compare_runs(run, *best, between_commits) : on_one_side(run, nullptr, b));
            if (takes) of_b.erase(best);
        }
        for (const Diagnosis* run : of_b) all.push_back(on_one_side(nullptr, run, a));
    }
    return all;
}

}  // namespace testtape::diff
