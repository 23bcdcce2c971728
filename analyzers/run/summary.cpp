#include "analyzers/run/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <unordered_map>

#include "analyzers/reports/wording.hpp"
#include "analyzers/run/origin.hpp"
#include "analyzers/run/suites.hpp"
#include "engine/store/namesakes.hpp"
#include "engine/support/shell.hpp"
#include "schemas/origin.hpp"
#include "schemas/run.hpp"

namespace testtape::run {

namespace {

std::string rerun_of(const TestRun& run) {
    const std::string command = retyped(origin_fact(run, origin::rerun));
    const std::string_view folder = origin_fact(run, origin::rerun_folder);
    std::error_code ignored;
    // To look for another machine's share would send it the user's credentials.
    const bool is_elsewhere = folder.find_first_not_of("/\\") < 2 &&
                              std::filesystem::is_directory(folder, ignored) &&
                              !std::filesystem::equivalent(folder, ".", ignored);
    return is_elsewhere ? in_folder(folder, command) : std::string(command);
}

/// The summary of a command may count the passes of several runs together, and name none of them.
std::size_t passes_of_no_run(const testtape::Report& report) {
    struct Passes {
        std::size_t placed = 0;
        bool all_placed = true;
    };
    std::map<const Record*, Passes> by_session;
    for (const Diagnosis& suite : report.runs) {
        if (suite.run.records.empty()) continue;
        const Completeness& counts = suite.completeness;
        const auto named = static_cast<std::size_t>(
            std::ranges::count(suite.run.tests, Outcome::passed, &TestCase::outcome));
        Passes& passes = by_session[suite.run.records.front()->session];
        passes.placed += counts.passed_count.value_or(named);
        passes.all_placed = passes.all_placed && (counts.passed_count || counts.reported || counts.results);
    }
    std::size_t unplaced = 0;
    for (const auto& [session, passes] : by_session) {
        if (passes.all_placed || session->totals.empty()) continue;
        const auto stated = session->totals.back().find(name_of(Outcome::passed)).value_or(0);
        unplaced += std::max(static_cast<std::size_t>(std::max<std::int64_t>(stated, 0)), passes.placed) -
                    passes.placed;
    }
    return unplaced;
}

}  // namespace

std::string_view Summary::Line::label() const { return test->report ? test->report->label.view() : ""; }

Outcome Summary::Line::outcome() const {
    const Outcome outcome = test->outcome.value_or(Outcome::not_run);
    return outcome == Outcome::other ? Outcome::skipped : outcome;
}

std::size_t Summary::count(Outcome outcome) const {
    // A test that was cut off has run, and has no outcome.
    const auto has_it = [&](const Line& line) {
        return line.outcome() == outcome && (line.test->outcome || line.test->executed != true);
    };
    return static_cast<std::size_t>(std::ranges::count_if(lines, has_it)) +
           (unnamed.contains(outcome) ? unnamed.at(outcome) : 0);
}

std::size_t Summary::total() const {
    std::size_t all = lines.size();
    for (const auto& [outcome, results] : unnamed) all += results;
    return all;
}

std::size_t Summary::flaky() const {
    const auto is_flaky = [](const Line& line) { return line.test->is_flaky(); };
    return static_cast<std::size_t>(std::ranges::count_if(lines, is_flaky));
}

double Summary::pass_rate() const {
    return total() == 0 ? 0
                        : 100.0 * static_cast<double>(count(Outcome::passed)) / static_cast<double>(total());
}

std::vector<Summary::FailureGroup> Summary::failures_by_type() const {
    std::map<std::string, std::vector<Line>> by_type;
    for (const Line& line : lines) {
        if (line.outcome() == Outcome::failed)
            by_type[type_of_failure(line.label(), line.test->message())].push_back(line);
    }
    std::vector<FailureGroup> groups;
    groups.reserve(by_type.size());
    for (auto& [type, failures] : by_type) groups.push_back({type, std::move(failures)});
    std::ranges::stable_sort(groups, std::greater(), [](const FailureGroup& g) { return g.failures.size(); });
    return groups;
}

failure::Account Summary::account_of(const Line& line) const {
    const TestRun& run = line.suite->run;
    const TestCase& test = *line.test;
    ResultDetails more = details.try_emplace(line.suite, run)
                             .first->second.details_of(static_cast<std::size_t>(&test - run.tests.data()));
    failure::Account account{
        .name = test.name,
        .verdict = test.outcome ? replaced(upper_cased(name_of(line.outcome())), "-", " ") : "NO RESULT",
        .suite = several_suites ? label_of(run.assembly, variant_of(run)) : "",
        .duration = test.duration(),
        .message = test.message(),
        .stack = more.stack_trace,
        .output = std::move(more.output),
        .declared = failure::declaration_of(test),
        .run_began = run.steps.empty() ? std::nullopt : run.steps.front().time,
        .rerun = rerun_of(run)};
    if (test.attempts > 1) account.verdict += fmt::format(" on attempt {}:", test.attempts);
    if (test.has_result() && test.reported == false) account.verdict += ", and never reported:";
    return account;
}

std::string total_of(const Summary& summary) {
    std::string text = fmt::format("{}: {} passed", counted(summary.total(), "test"),
                                   grouped(summary.count(Outcome::passed)));
    if (summary.flaky() > 0) text += fmt::format(" ({} flaky)", grouped(summary.flaky()));
    text += fmt::format(", {} failed, {} skipped", grouped(summary.count(Outcome::failed)),
                        grouped(summary.count(Outcome::skipped)));
    if (const std::size_t unrun = summary.count(Outcome::not_run); unrun > 0)
        text += fmt::format(", {} not run", grouped(unrun));
    return summary.duration == Ticks::zero() ? text : text + ", in " + duration_text(summary.duration);
}

std::string growth_of(std::span<const Diagnosis> runs) {
    struct Rows {
        Text first;
        std::size_t count = 0;
        bool differ = false;
    };
    std::size_t tests = 0;
    std::size_t rows = 0;
    for (const Diagnosis& diagnosis : runs) {
        // The rows of a test have its id, and names of their own.
        std::unordered_map<NameKey, Rows> by_id;
        for (const TestCase& test : diagnosis.run.tests) {
            const Text id = test.report ? test.report.text(Observations::id) : Text();
            if (id.empty() || !test.name.ends_with(')')) continue;
            Rows& own = by_id.try_emplace(key_of(id), Rows{test.name}).first->second;
            own.differ |= test.name != own.first;
            ++own.count;
        }
        for (const auto& [id, own] : by_id) {
            tests += own.differ ? 1 : 0;
            rows += own.differ ? own.count : 0;
        }
    }
    if (tests == 0) return {};
    return fmt::format("the count is {} more than a list of the tests has, since {} {} rows only at run time",
                       grouped(rows - tests), counted(tests, "test gets its", "tests get their"),
                       grouped(rows));
}

bool repeats_a_suite(const testtape::Report& report) {
    std::map<std::string_view, std::set<std::string>> variants;
    return std::ranges::any_of(report.runs, [&](const Diagnosis& each) {
        std::set<std::string>& met = variants[each.run.assembly];
        return !met.insert(variant_of(each.run)).second || (met.size() > 1 && met.contains(""));
    });
}

std::string variant_of(const TestRun& run) {
    for (const std::string_view name : {"variant", "target_framework"}) {
        const auto detail = std::ranges::find(run.details, name, &Detail::name);
        if (detail != run.details.end() && detail->value) return detail->value.value_or("");
    }
    return {};
}

std::string label_of(std::string_view path, std::string_view variant) {
    return fmt::format(fmt::runtime(variant.empty() ? "{}" : "{} ({})"), file_name(path), variant);
}

std::map<Outcome, std::size_t> unnamed_results_of(const Diagnosis& suite) {
    const Completeness& counts = suite.completeness;
    if (counts.reported || counts.results) return {};
    const auto beyond = [&](std::optional<std::size_t> stated, const auto& is_named) {
        const auto named = static_cast<std::size_t>(std::ranges::count_if(suite.run.tests, is_named));
        return std::max(stated.value_or(0), named) - named;
    };
    const std::size_t passed =
        beyond(counts.passed_count, [](const TestCase& test) { return test.outcome == Outcome::passed; });
    const std::size_t decided = passed + counts.unnamed_failures;
    const std::size_t all = beyond(counts.reported_count, std::mem_fn(&TestCase::has_result));
    return {{Outcome::passed, passed},
            {Outcome::failed, counts.unnamed_failures},
            {Outcome::skipped, std::max(all, decided) - decided}};
}

Summary summarize(const testtape::Report& report) {
    Summary summary{.several_suites = report.runs.size() > 1};
    for (const Diagnosis& suite : report.runs) {
        if (suite.run.is_listing()) continue;
        for (const TestCase& test : suite.run.tests) {
            const bool has_outcome = test.outcome && test.outcome != Outcome::not_run;
            if (test.report || has_outcome || test.asked == true) summary.lines.push_back({&suite, &test});
        }
        for (const auto& [outcome, count] : unnamed_results_of(suite)) summary.unnamed[outcome] += count;
    }
    if (const std::size_t passes = passes_of_no_run(report); passes > 0)
        summary.unnamed[Outcome::passed] += passes;
    if (report.runs.empty() || !report.runs.front().run.store) return summary;
    for (const Record* session : report.runs.front().run.store->sessions(provider_id)) {
        const StatedStep* end = session->step(step::session, Edge::end);
        const auto begin = begin_of(*session);
        if (begin && end != nullptr && end->place.time) summary.duration += *end->place.time - *begin;
    }
    return summary;
}

/// A message names its exception before a colon: `System.IO.IOException : ...`, `... threw exception:\nX:
/// ...`.
std::string type_of_failure(std::string_view label, std::string_view message) {
    for (const std::string_view own : {label::timeout, label::crash, label::framework_error}) {
        if (label == own) return std::string(own);
    }
    constexpr std::size_t searched = 400;
    message = message.substr(0, searched);
    for (auto colon = message.find(':'); colon != npos; colon = message.find(':', colon + 1)) {
        const std::string_view before = trim(message.substr(0, colon));
        const std::size_t start = before.find_last_of(" \n:") + 1;
        const std::string_view word = before.substr(start);
        const std::string_view lead = before.substr(0, start);
        const bool leads =
            lead.empty() || lead.ends_with('\n') || trim(lead).ends_with(':') || lead == "[Test Failure] ";
        if (contains(word, "Assert") || word == "Expected") break;
        if (leads && (word.ends_with("Exception") || word.ends_with("Error"))) return std::string(word);
    }
    return "assertion";
}

}  // namespace testtape::run
