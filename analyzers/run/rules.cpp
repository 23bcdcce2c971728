#include "analyzers/run/rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analyzers/catalogue.hpp"
#include "analyzers/run/suites.hpp"
#include "analyzers/verdict.hpp"
#include "schemas/impact.hpp"
#include "schemas/run.hpp"

namespace testtape::run {
namespace {

/// Adds a finding for the tests that fit, with the message of the first as its cause.
void add_tests(Finding finding, std::string_view one, std::string_view many, const auto& fits,
               Diagnosis& diagnosis) {
    for (const TestCase& test : diagnosis.run.tests) {
        if (!test.found || !test.report || !fits(test)) continue;
        if (finding.tests.empty())
            finding.cause = trim((test.is_flaky() ? test.first_failure : test.report)->message);
        finding.tests.push_back(test.name);
    }
    if (finding.tests.empty()) return;
    finding.message = counted(finding.tests.size(), one, many);
    finding.step = "EngineRun";
    diagnosis.findings.push_back(std::move(finding));
}

auto labelled(std::string_view word) {
    return [word](const TestCase& test) { return test.report->label == word; };
}

void check_logs(const Record& records, Diagnosis& diagnosis) {
    for (const Message& said : records.messages) {
        if (said.topic == topic::error) {
            diagnosis.findings.push_back(
                {.code = rule::suite_loads,
                 .severity = Severity::error,
                 .message = "there is an error outside any test",
                 .cause = said.text.substr(0, said.text.find("\n\n")),  // Details follow a blank line.
                 .step = "Explore"});
        } else if (said.topic == topic::crash) {
            diagnosis.findings.push_back({.code = rule::host_survives,
                                          .severity = Severity::error,
                                          .message = "a host crashed, and no test is shown to do that",
                                          .cause = said.text,
                                          .step = "EngineRun"});
        }
    }
}

/// Also adds the tests that were running to the finding of a session that broke off.
void check_end(const Record& suite, Diagnosis& diagnosis) {
    const auto early = early_end_of(suite);
    if (early && diagnosis.find(rule::run_complete) == nullptr) {
        diagnosis.findings.push_back({.code = rule::run_complete,
                                      .severity = early->by_design ? Severity::warning : Severity::error,
                                      .message = "the run ended early",
                                      .cause = early->cause,
                                      .step = "EngineRun"});
    }
    Finding* broke = diagnosis.find(rule::run_complete);
    if (broke == nullptr) return;
    for (const TestCase& test : diagnosis.run.tests) {
        if (test.start && !test.report) broke->tests.push_back(test.name);
    }
    if (!broke->tests.empty())
        broke->message +=
            fmt::format(", while {} running", counted(broke->tests.size(), "test was", "tests were"));
    if (!early || !early->crashed) return;
    diagnosis.findings.push_back({.code = rule::host_survives,
                                  .severity = Severity::error,
                                  .message = "the process that ran the tests died",
                                  .cause = early->cause,
                                  .tests = broke->tests,
                                  .step = "EngineRun",
                                  .follows = broke->code});
}

void check_accounting(Diagnosis& diagnosis) {
    Finding unasked{.code = rule::input_respected, .severity = Severity::error, .step = "EngineRun"};

    Finding unfinished{.code = rule::found_finishes, .severity = Severity::error, .step = "EngineRun"};
    for (const TestCase& test : diagnosis.run.tests) {
        if (!test.found) unasked.tests.push_back(test.name);
        if (lacks_result(test)) unfinished.tests.push_back(test.name);
    }
    unasked.message =
        counted(unasked.tests.size(), "test was", "tests were") + " run by a host that was not asked to";
    unfinished.message =
        counted(unfinished.tests.size(), "test that was asked for has", "tests that were asked for have") +
        " no result";
    if (const Finding* broke = diagnosis.find(rule::run_complete)) {
        unfinished.follows = broke->code;
        unfinished.severity = broke->severity;
    }
    for (Finding* finding : {&unasked, &unfinished}) {
        if (!finding->tests.empty()) diagnosis.findings.push_back(std::move(*finding));
    }
}

void check_spread(const Record& suite, Diagnosis& diagnosis) {
    std::set<std::string> tests;
    for (const Message& said : suite.messages) {
        if (said.topic == topic::spread) tests.insert(said.text);
    }
    if (tests.empty()) return;
    diagnosis.findings.push_back(
        {.code = rule::spreads_safely,
         .severity = Severity::warning,
         .message = counted(tests.size(), "test") +
                    " failed when spread over hosts, and passed in the suite's own order",
         .cause = "such a test shares something with others, or needs one that runs before it. Tie them in a "
                  "group of testtape.toml, or mark them as not parallel",
         .tests = {tests.begin(), tests.end()},
         .step = "EngineRun"});
}

std::string why_no_test(const Record& suite, const std::vector<TestCase>& tests) {
    const std::size_t found = count_found(suite);
    if (!is_excerpt(suite))
        return tests.empty() ? "it has none"
                             : fmt::format("for its first test, {}", tests.front().left_out());
    if (found == 0)
        return fact_of(suite, fact::framework) + " found none, and its console text does not say why";
    if (count_asked(suite) > 0)
        return fmt::format("{} found, and the console text does not say why none ran",
                           counted(found, "test was", "tests were"));
    return fmt::format("{} deselects all the tests ({} found)", filter_of(suite).value_or("a filter"),
                       grouped(found));
}

void check_tests_ran(const Record& suite, bool others_ran, Diagnosis& diagnosis) {
    const std::vector<TestCase>& tests = diagnosis.run.tests;
    if (stated_results(suite) > 0 ||
        std::ranges::any_of(tests, [](const TestCase& test) { return !test.found || test.asked == true; }))
        return;
    const auto in_shard = [](const TestCase& test) { return !test.found->fields[field::shard].empty(); };
    const bool excused = others_ran || std::ranges::any_of(tests, in_shard) ||
                         is_one_of(fact_of(suite, fact::request), {"failed", impact::request_word});
    Finding finding{.code = rule::tests_ran,
                    .severity = excused ? Severity::note : Severity::error,
                    .message = excused ? "no test of this suite ran here" : "no test ran",
                    .cause = why_no_test(suite, tests),
                    .step = "Explore"};
    if (const auto reason = std::ranges::find_if(diagnosis.findings, fails_beyond_tests);
        reason != diagnosis.findings.end())
        finding.follows = reason->code;
    diagnosis.findings.push_back(std::move(finding));
}

std::optional<std::string_view> exit_code_of(const Record& session) {
    const Stated* code = session.fact(fact::exit_code);
    return code != nullptr ? std::optional<std::string_view>(code->text) : std::nullopt;
}

}  // namespace

void check_empty_session(const Record& session, Diagnosis& diagnosis) {
    const auto code = exit_code_of(session);
    const bool wanted_none =
        session.fact(fact::request) != nullptr || session.step(step::task, Edge::end) != nullptr;
    if (std::ranges::none_of(diagnosis.findings, fails_beyond_tests) &&
        (!wanted_none || code.value_or("0") != "0"))
        diagnosis.findings.push_back(no_run_in_command(code));
}

void check_exit_code(const Record& session, std::span<Diagnosis* const> diagnoses) {
    const auto code = exit_code_of(session);
    if (code.value_or("0") == "0") return;
    account_for(
        {.claim = fmt::format("the command exited with code {}", *code),
         .cause = "a plugin, a threshold or a later part of the command failed it. Its output says which"},
        diagnoses);
}

void check_session(const Record& session, Diagnosis& diagnosis) {
    if (session.cancellation || !has_ended(session)) {
        const bool by_design = session.cancellation && session.cancellation->topic == topic::warning;
        const bool of_text = !session.runs.empty() && is_excerpt(*session.runs.front());
        diagnosis.findings.push_back({.code = rule::run_complete,
                                      .severity = by_design ? Severity::warning : Severity::error,
                                      .message = session.cancellation
                                                     ? "the run ended early"
                                                     : fmt::format("the {} stops before the run's end",
                                                                   of_text ? "text" : "recording"),
                                      .cause = session.cancellation ? session.cancellation->text : "",
                                      .step = "EngineRun"});
    }
    for (const Step& task : session.steps) {
        if (task.name != step::task || task.edge != Edge::end || task.text != "failed") continue;
        diagnosis.findings.push_back({.code = rule::steps_pass,
                                      .severity = Severity::error,
                                      .message = fmt::format("the step {} failed", task.topic)});
    }
    check_logs(session, diagnosis);
}

void check_suite(const Record& suite, bool others_ran, Diagnosis& diagnosis) {
    check_logs(suite, diagnosis);
    check_end(suite, diagnosis);
    if (is_listing(suite)) return;
    add_tests({rule::host_survives, Severity::error}, "test crashes its host", "tests crash their hosts",
              labelled(label::crash), diagnosis);
    add_tests({rule::ends_in_time, Severity::error}, "test did not end in time", "tests did not end in time",
              labelled(label::timeout), diagnosis);
    add_tests({rule::framework_answers, Severity::error}, "test got no result from its framework",
              "tests got no result from their framework", labelled(label::framework_error), diagnosis);
    add_tests({rule::order_independent, Severity::error}, "test depends on the order of the tests",
              "tests depend on the order of the tests", labelled(label::order_dependent), diagnosis);
    check_spread(suite, diagnosis);
    add_tests({rule::flaky, Severity::warning}, "test failed, and passed on a retry",
              "tests failed, and passed on a retry", std::mem_fn(&TestCase::is_flaky), diagnosis);
    check_accounting(diagnosis);
    check_tests_ran(suite, others_ran, diagnosis);
}

}  // namespace testtape::run
