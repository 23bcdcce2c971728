#include "analyzers/diff/parting.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analyzers/catalogue.hpp"
#include "analyzers/diff/test_changes.hpp"
#include "engine/store/namesakes.hpp"

namespace testtape::diff {
namespace {

void find_surplus(const CommonNames& names, const RunStage& a, const RunStage& b, Parting& parting) {
    if (a.names == b.names) return;
    for_each_key(names.keys_of(Side::a, a.names), names.keys_of(Side::b, b.names),
                 [&](Places in_a, Places in_b) {
                     const std::size_t common = std::min(in_a.size(), in_b.size());
                     for (const std::size_t i : in_a.subspan(common))
                         parting.only_in_a.emplace_back(a.names[i]);
                     for (const std::size_t i : in_b.subspan(common))
                         parting.only_in_b.emplace_back(b.names[i]);
                 });
    std::ranges::sort(parting.only_in_a);
    std::ranges::sort(parting.only_in_b);
}

/// The provider's name for the step that settles something.
std::string step_that(StoryLine::Settles settles, const RunComparison& runs) {
    for (const Diagnosis* run : {runs.a, runs.b}) {
        const auto line = std::ranges::find(run->story, settles, &StoryLine::settles);
        if (line != run->story.end() && !line->step.empty()) return line->step;
    }
    return settles == StoryLine::Settles::execution ? "EngineRun" : "TestOutput";
}

/// Nothing where the evidence just stops.
std::optional<bool> came_to_its_end(const Diagnosis& diagnosis) {
    if (diagnosis.run.complete) return true;
    const bool broke_off = std::ranges::any_of(diagnosis.findings, [](const Finding& finding) {
        return finding.code == rule::run_complete && finding.severity == Severity::error;
    });
    return broke_off ? std::optional(false) : std::nullopt;
}

/// With no outcome, of all results.
std::optional<std::size_t> reported_count(const Diagnosis& diagnosis, std::optional<Outcome> outcome = {}) {
    const Completeness& completeness = diagnosis.completeness;
    if (!completeness.reported) {
        if (!outcome) return completeness.reported_count;
        return outcome == Outcome::passed ? completeness.passed_count : completeness.failed_count;
    }
    return std::ranges::count_if(diagnosis.run.tests, [&](const TestCase& test) {
        return test.reported == true && (!outcome || test.outcome == outcome);
    });
}

std::string results_in_brief(const Diagnosis& diagnosis) {
    const auto& tests = diagnosis.run.tests;
    if (!diagnosis.completeness.results && !diagnosis.completeness.reported &&
        diagnosis.completeness.reported_count) {
        const auto failed = diagnosis.completeness.failed_count;
        return counted(*diagnosis.completeness.reported_count, "result") +
               (failed ? fmt::format(", {} failed", grouped(*failed)) : "");
    }
    const auto with = [&](Outcome outcome) {
        return grouped(static_cast<std::size_t>(std::ranges::count(tests, outcome, &TestCase::outcome)));
    };
    return fmt::format("{}: {} passed, {} failed",
                       counted(static_cast<std::size_t>(std::ranges::count_if(tests, has_result)), "result"),
                       with(Outcome::passed), with(Outcome::failed));
}

bool is_of_execution(const TestChange& change) {
    const auto& [a, b, left_out] = change;
    if (a == nullptr || b == nullptr) return has_result(a != nullptr ? *a : *b);
    return (a->outcome && b->outcome && a->outcome != b->outcome) ||
           (a->executed && b->executed && a->executed != b->executed);
}

/// A source with no names still has counts.
std::optional<Parting> parting_in_counts(const RunComparison& runs) {
    if (runs.a->completeness.reported && runs.b->completeness.reported) return std::nullopt;
    // The framework's record of a run that broke off does not say which results arrived.
    for (const Diagnosis* run : {runs.a, runs.b}) {
        if (run->explainer && !run->run.complete) return std::nullopt;
    }
    for (const auto outcome :
         {std::optional(Outcome::failed), std::optional(Outcome::passed), std::optional<Outcome>()}) {
        if (!outcome && runs.a->completeness.only_decided != runs.b->completeness.only_decided) continue;
        const auto a = reported_count(*runs.a, outcome);
        const auto b = reported_count(*runs.b, outcome);
        if (!a || !b || a == b) continue;
        return Parting{
            step_that(StoryLine::Settles::reporting, runs),
            outcome ? fmt::format("the number of tests that {}", name_of(*outcome)) : "the number of results",
            grouped(*a), grouped(*b)};
    }
    return std::nullopt;
}

}  // namespace

std::optional<Parting> parting_in_stages(const CommonNames& names, const RunComparison& runs) {
    if (!runs.a->explainer || !runs.b->explainer) return std::nullopt;
    const std::vector<RunStage> of_b = runs.b->explainer->stages();
    for (const RunStage& a : runs.a->explainer->stages()) {
        const auto b = std::ranges::find_if(
            of_b, [&](const RunStage& s) { return s.step == a.step && s.what == a.what; });
        if (b == of_b.end()) continue;
        Parting parting{a.step, a.what, a.shown, b->shown};
        if (a.text != b->text &&
            names.without_folders(Side::a, a.text) != names.without_folders(Side::b, b->text))
            return parting;
        find_surplus(names, a, *b, parting);
        if (!parting.only_in_a.empty() || !parting.only_in_b.empty()) return parting;
    }
    return std::nullopt;
}

std::optional<Parting> parting_in_results(const RunComparison& runs) {
    using enum StoryLine::Settles;
    const Diagnosis& a = *runs.a;
    const Diagnosis& b = *runs.b;
    const auto one_sided = [](const TestChange& change) {
        return change.kind() != TestChange::Kind::changed;
    };
    if (a.completeness.assembly && b.completeness.assembly && std::ranges::any_of(runs.tests, one_sided)) {
        return Parting{"Explore", "the tests in the assembly", counted(a.run.tests.size(), "test"),
                       counted(b.run.tests.size(), "test")};
    }
    const auto ends = std::pair(came_to_its_end(a), came_to_its_end(b));
    // A stop or a crash shows in some kinds of source and not in others.
    const bool same_kind = !a.explainer == !b.explainer &&
                           (a.explainer || a.completeness.only_decided == b.completeness.only_decided);
    const bool unseen = !same_kind && runs.tests.empty();
    if (ends.first && ends.second && ends.first != ends.second && !unseen) {
        const auto words = [](bool normal) { return normal ? "it ran to its end" : "it broke off"; };
        return Parting{step_that(execution, runs), "the end of the run", words(*ends.first),
                       words(*ends.second)};
    }
    if (runs.tests.empty()) return parting_in_counts(runs);
    // From the platform's side, a test that is missing may have run all the same.
    const bool inside = a.completeness.results && b.completeness.results;
    if (std::ranges::any_of(
            runs.tests, [&](const TestChange& c) { return (inside || !one_sided(c)) && is_of_execution(c); }))
        return Parting{step_that(execution, runs), "the results", results_in_brief(a), results_in_brief(b)};
    const auto reported = [](const Diagnosis& run) {
        const auto count = reported_count(run);
        return count ? counted(*count, "result") : results_in_brief(run);
    };
    return Parting{step_that(reporting, runs), "the results that were reported", reported(a), reported(b)};
}

}  // namespace testtape::diff
