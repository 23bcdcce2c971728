#include "analyzers/diff/causes.hpp"

#include <algorithm>
#include <functional>
#include <iterator>

#include "analyzers/diff/test_changes.hpp"
#include "engine/support/text.hpp"

namespace testtape::diff {
namespace {

/// Whether the same test ran, and only ended otherwise.
bool is_of_outcome_alone(const TestChange& change) {
    const TestCase* a = change.a;
    const TestCase* b = change.b;
    return a != nullptr && b != nullptr && has_result(*a) && has_result(*b) &&
           (!a->executed || !b->executed || a->executed == b->executed) &&
           (!a->reported || !b->reported || a->reported == b->reported);
}

void blame_differences(std::string_view kind, std::string_view proof, RunComparison& runs) {
    for (const Difference& each : runs.differences) {
        if (each.kind == kind && std::ranges::count(runs.causes, each.name, &Cause::name) == 0)
            runs.causes.push_back({kind, each.name, each.in_a, each.in_b, true, std::string(proof)});
    }
}

/// Only tapes show so much that what differs between them is likely to be the cause.
void add_suspects(const run::Origin& a, const run::Origin& b, RunComparison& runs) {
    constexpr std::size_t most_named = 5;
    for (const std::string_view kind : {factor::setting, factor::version})
        blame_differences(kind, "not simulated: the tapes differ in it", runs);
    if (runs.code.matters())
        runs.causes.push_back(
            {code_factor, "the code", a.in_words(), b.in_words(), true, runs.code.in_words(most_named)});
    // The options say the least, since most of them show as a setting or in an assembly if they have an
    // effect.
    std::ranges::stable_partition(runs.causes,
                                  [](const Cause& cause) { return cause.name != run::options_name; });
}

std::string why_no_cause(bool of_outcomes, bool taped, const RunComparison& runs) {
    if (of_outcomes && taped) {
        return "no change of the code, the packages or the settings is seen to reach these tests. Look at "
               "their data, at the tests before them, and at the machine";
    }
    if (of_outcomes)
        return "the same tests have other outcomes, so look at their code, their data and the machine";
    return runs.a->explainer && runs.b->explainer
               ? "no version, setting or filter turns one run into the other in a simulation"
               : "to find the cause, record both runs with testtape record";
}

}  // namespace

void find_causes(const CommonNames& names, const run::Origin& a, const run::Origin& b, bool in_stages,
                 RunComparison& runs) {
    const auto has = [&](const auto& holds) { return std::ranges::any_of(runs.tests, holds); };
    const bool of_outcomes = has(is_of_outcome_alone);
    const bool of_others = in_stages || runs.tests.empty() || has(std::not_fn(is_of_outcome_alone));
    const bool other_tests =
        has([](const TestChange& c) { return c.kind() != TestChange::Kind::changed && !c.left_out; });
    const bool modelled = runs.a->explainer && runs.b->explainer;
    const bool taped = a.is_known() && b.is_known();
    const bool listed = runs.a->completeness.assembly && runs.b->completeness.assembly;
    std::vector<Cause> simulated;
    if (modelled && of_others) {
        simulated = runs.a->explainer->causes(
            *runs.b->explainer, [&](std::string_view name) { return names.of(Side::a, name); },
            [&](std::string_view name) { return names.of(Side::b, name); });
    }
    const bool filtered = std::ranges::count(runs.differences, factor::filter, &Difference::kind) > 0;
    const bool is_explained = simulated.empty() ? filtered : simulated.front().kind != factor::tree;
    if (taped && (of_outcomes || !is_explained)) add_suspects(a, b, runs);
    if (taped && of_outcomes && runs.causes.empty() && of_others)
        runs.remarks.push_back(why_no_cause(true, true, runs));
    if (!simulated.empty()) {
        std::erase_if(runs.causes, [&](const Cause& cause) {
            return std::ranges::count(simulated, cause.name, &Cause::name) > 0;
        });
        std::ranges::move(simulated, std::back_inserter(runs.causes));
    } else if (has(std::mem_fn(&TestChange::left_out)) || (taped && of_others && filtered)) {
        blame_differences(factor::filter, "each run leaves out the tests that its own does not select", runs);
    } else if (runs.causes.empty() && other_tests && listed && !in_stages) {
        runs.causes.push_back(
            {factor::tree, "the tests in the assembly", counted(runs.a->run.tests.size(), "test"),
             counted(runs.b->run.tests.size(), "test"), true, "each side lists all of its tests"});
    } else if (!modelled && other_tests && runs.a->run.complete && runs.b->run.complete &&
               runs.differences.size() == 1) {
        blame_differences(factor::filter, "not simulated: it is the only difference that the evidence shows",
                          runs);
    }
    if (runs.causes.empty()) runs.no_cause = why_no_cause(!of_others, taped, runs);
}

}  // namespace testtape::diff
