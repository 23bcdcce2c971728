#include "analyzers/page/standing.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "analyzers/catalogue.hpp"

namespace testtape::page {
namespace {

using Fits = bool (*)(const TestCase&);

bool has_no_end(const TestCase& test) { return !test.has_result() || test.outcome == Outcome::not_run; }
bool was_running(const TestCase& test) { return test.start && has_no_end(test); }
bool never_began(const TestCase& test) { return !test.start && has_no_end(test); }
bool is_lost(const TestCase& test) { return test.has_result() && test.reported == false; }
bool ran_unasked(const TestCase& test) { return test.ran() && test.asked == false; }
bool is_troubled(const TestCase& test) { return test.outcome != Outcome::passed || test.first_failure; }

/// What marks the tests that a rule is about, among others of the same name.
Fits mark_of(std::string_view code) {
    constexpr auto marks = std::to_array<std::pair<std::string_view, Fits>>({
        {rule::events_paired, was_running},
        {rule::run_complete, has_no_end},
        {rule::found_finishes, never_began},
        {rule::selected_not_dropped, never_began},
        {rule::result_reportable, is_lost},
        {rule::results_arrive, is_lost},
        {rule::no_widening, ran_unasked},
        {rule::input_respected, ran_unasked},
        {rule::filter_string_used, ran_unasked},
    });
    const auto* const found = std::ranges::find(marks, code, [](const auto& mark) { return mark.first; });
    return found != marks.end() ? found->second : is_troubled;
}

std::vector<std::optional<std::size_t>> tests_of(const Finding& finding, const std::vector<TestCase>& tests) {
    if (finding.tests.empty()) return {};
    std::unordered_map<std::string_view, std::vector<std::size_t>> unused;
    for (const std::string& name : finding.tests) unused[name];
    for (std::size_t i = tests.size(); i-- > 0;) {
        if (const auto namesakes = unused.find(tests[i].name); namesakes != unused.end())
            namesakes->second.push_back(i);
    }
    const Fits fits = mark_of(finding.code);
    for (auto& [name, namesakes] : unused) {
        std::ranges::stable_sort(
            namesakes, {}, [&](std::size_t i) { return std::pair(fits(tests[i]), is_troubled(tests[i])); });
    }
    std::vector<std::optional<std::size_t>> named;
    for (const std::string& name : finding.tests) {
        std::vector<std::size_t>& likeliest_last = unused[name];
        named.emplace_back();
        if (likeliest_last.empty()) continue;
        named.back() = likeliest_last.back();
        likeliest_last.pop_back();
    }
    return named;
}

std::string_view own_state(const TestCase& test, bool complete) {
    if (was_running(test) && (!complete || !test.outcome)) return "running";
    if (!complete && never_began(test) && test.asked == true && test.executed == false) return "waiting";
    if (test.outcome) return name_of(*test.outcome);
    return test.executed == false ? "not-run" : "unknown";
}

}  // namespace

Standing::Standing(const Diagnosis& diagnosis) {
    const TestRun& run = diagnosis.run;
    for (const TestCase& test : run.tests) states_.push_back(own_state(test, run.complete));
    // A log that may lag behind the tests does not show which never started.
    const bool may_lag = std::ranges::any_of(
        diagnosis.undetermined, [](const auto& open) { return open.code == rule::events_paired; });
    for (const Finding& finding : diagnosis.findings) {
        for (const auto test : named_.emplace_back(tests_of(finding, run.tests))) {
            if (!test || !has_no_end(run.tests[*test])) continue;
            if (finding.code == rule::events_paired) states_[*test] = "running";
            if (finding.code == rule::found_finishes && states_[*test] != "running" && !may_lag)
                states_[*test] = "waiting";
        }
    }
}

}  // namespace testtape::page
