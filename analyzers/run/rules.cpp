#include "analyzers/run/rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analyzers/run/early_end.hpp"
#include "analyzers/verdict.hpp"
#include "schemas/run.hpp"

namespace testtape::run {
namespace {

/// Adds a finding for the rows that fit, with the message of the first as its cause.
void add_rows(const SuiteLedger& suite, Finding finding, std::string_view one, std::string_view many,
              const auto& fits, Diagnosis& diagnosis) {
    for (const Entry& entry : suite.entries) {
        for (const Row& row : entry.rows) {
            if (!fits(row)) continue;
            if (finding.tests.empty())
                finding.cause = trim(row.earlier_failure && row.is_flaky() ? row.earlier_failure->message
                                                                           : row.result.message);
            finding.tests.push_back(row.name);
        }
    }
    if (finding.tests.empty()) return;
    finding.message = counted(finding.tests.size(), one, many);
    finding.step = "EngineRun";
    diagnosis.findings.push_back(std::move(finding));
}

auto labelled(std::string_view word) {
    return [word](const Row& row) { return row.result.label == word; };
}

void check_logs(const Records& records, Diagnosis& diagnosis) {
    for (const auto& [about, text] : records.logs) {
        if (about == topic::error) {
            diagnosis.findings.push_back(
                {.code = "suite-loads",
                 .severity = Severity::error,
                 .message = "there is an error outside any test",
                 .cause = text.substr(0, text.find("\n\n")),  // Details follow a blank line.
                 .step = "Explore"});
        } else if (about == topic::crash) {
            diagnosis.findings.push_back({.code = "host-survives",
                                          .severity = Severity::error,
                                          .message = "a host crashed, and no test is shown to do that",
                                          .cause = text,
                                          .step = "EngineRun"});
        }
    }
}

/// Also adds the tests that were running to the finding of a session that broke off.
void check_end(const SuiteLedger& suite, Diagnosis& diagnosis) {
    const auto early = early_end_of(suite);
    if (early && diagnosis.find("run-complete") == nullptr) {
        diagnosis.findings.push_back({.code = "run-complete",
                                      .severity = early->by_design ? Severity::warning : Severity::error,
                                      .message = "the run ended early",
                                      .cause = early->cause,
                                      .step = "EngineRun"});
    }
    Finding* broke = diagnosis.find("run-complete");
    if (broke == nullptr) return;
    for (const Entry& entry : suite.entries) {
        if (was_running(entry)) broke->tests.push_back(entry.test.full_name);
    }
    if (!broke->tests.empty())
        broke->message +=
            fmt::format(", while {} running", counted(broke->tests.size(), "test was", "tests were"));
    if (!early || !early->crashed) return;
    diagnosis.findings.push_back({.code = "host-survives",
                                  .severity = Severity::error,
                                  .message = "the process that ran the tests died",
                                  .cause = early->cause,
                                  .tests = broke->tests,
                                  .step = "EngineRun",
                                  .follows = broke->code});
}

void check_accounting(const SuiteLedger& suite, Diagnosis& diagnosis) {
    Finding unasked{.code = "input-respected", .severity = Severity::error, .step = "EngineRun"};
    for (const Row& row : suite.strangers) unasked.tests.push_back(row.name);
    Finding unfinished{.code = "found-finishes", .severity = Severity::error, .step = "EngineRun"};
    for (const Entry& entry : suite.entries) {
        if (entry.is_asked() && entry.rows.empty()) unfinished.tests.push_back(entry.test.full_name);
    }
    unasked.message =
        counted(unasked.tests.size(), "test was", "tests were") + " run by a host that was not asked to";
    unfinished.message =
        counted(unfinished.tests.size(), "test that was asked for has", "tests that were asked for have") +
        " no result";
    if (const Finding* broke = diagnosis.find("run-complete")) {
        unfinished.follows = broke->code;
        unfinished.severity = broke->severity;
    }
    for (Finding* finding : {&unasked, &unfinished}) {
        if (!finding->tests.empty()) diagnosis.findings.push_back(std::move(*finding));
    }
}

void check_spread(const SuiteLedger& suite, Diagnosis& diagnosis) {
    std::set<std::string> tests;
    for (const auto& [about, text] : suite.logs) {
        if (about == topic::spread) tests.insert(text);
    }
    if (tests.empty()) return;
    diagnosis.findings.push_back(
        {.code = "spreads-safely",
         .severity = Severity::warning,
         .message = counted(tests.size(), "test") +
                    " failed when spread over hosts, and passed in the suite's own order",
         .cause = "such a test shares something with others, or needs one that runs before it. Tie them in a "
                  "group of testtape.toml, or mark them as not parallel",
         .tests = {tests.begin(), tests.end()},
         .step = "EngineRun"});
}

bool reruns_failures(const Records& records) {
    const Stated* request = records.facts.find(fact::request);
    return request != nullptr && request->text == "failed";
}

void check_tests_ran(const SuiteLedger& suite, bool others_ran, Diagnosis& diagnosis) {
    if (!suite.strangers.empty() || std::ranges::any_of(suite.entries, &Entry::is_asked)) return;
    const bool excused =
        others_ran || std::ranges::any_of(suite.entries, &Entry::shard) || reruns_failures(*suite.session);
    Finding finding{.code = "tests-ran",
                    .severity = excused ? Severity::note : Severity::error,
                    .message = excused ? "no test of this suite ran here" : "no test ran",
                    .cause = suite.entries.empty() ? "it has none"
                                                   : "for its first test, " + suite.entries.front().left_out,
                    .step = "Explore"};
    if (const auto reason = std::ranges::find_if(diagnosis.findings, fails_beyond_tests);
        reason != diagnosis.findings.end())
        finding.follows = reason->code;
    diagnosis.findings.push_back(std::move(finding));
}

std::optional<std::string_view> exit_code_of(const SessionLedger& session) {
    const Stated* code = session.facts.find(fact::exit_code);
    return code != nullptr ? std::optional<std::string_view>(code->text) : std::nullopt;
}

}  // namespace

void check_empty_session(const SessionLedger& session, Diagnosis& diagnosis) {
    const auto code = exit_code_of(session);
    const bool wanted_none = session.facts.find(fact::request) != nullptr || !session.tasks.empty();
    if (std::ranges::none_of(diagnosis.findings, fails_beyond_tests) &&
        (!wanted_none || code.value_or("0") != "0"))
        diagnosis.findings.push_back(no_run_in_command(code));
}

void check_exit_code(const SessionLedger& session, std::span<Diagnosis* const> diagnoses) {
    const auto code = exit_code_of(session);
    if (code.value_or("0") == "0") return;
    account_for(
        {.claim = fmt::format("the command exited with code {}", *code),
         .cause = "a plugin, a threshold or a later part of the command failed it. Its output says which"},
        diagnoses);
}

void check_session(const SessionLedger& session, Diagnosis& diagnosis) {
    if (session.cancellation || !session.end) {
        const bool by_design = session.cancellation && session.cancellation->topic == topic::warning;
        diagnosis.findings.push_back({.code = "run-complete",
                                      .severity = by_design ? Severity::warning : Severity::error,
                                      .message = session.cancellation
                                                     ? "the run ended early"
                                                     : "the recording stops before the run's end",
                                      .cause = session.cancellation ? session.cancellation->text : "",
                                      .step = "EngineRun"});
    }
    for (const auto& [name, verdict] : session.tasks) {
        if (verdict != "failed") continue;
        diagnosis.findings.push_back({.code = "steps-pass",
                                      .severity = Severity::error,
                                      .message = fmt::format("the step {} failed", name)});
    }
    check_logs(session, diagnosis);
}

void check_suite(const SuiteLedger& suite, bool others_ran, Diagnosis& diagnosis) {
    check_logs(suite, diagnosis);
    check_end(suite, diagnosis);
    if (is_listing(suite)) return;
    add_rows(suite, {"host-survives", Severity::error}, "test crashes its host", "tests crash their hosts",
             labelled(label::crash), diagnosis);
    add_rows(suite, {"ends-in-time", Severity::error}, "test did not end in time",
             "tests did not end in time", labelled(label::timeout), diagnosis);
    add_rows(suite, {"framework-answers", Severity::error}, "test got no result from its framework",
             "tests got no result from their framework", labelled(label::framework_error), diagnosis);
    add_rows(suite, {"order-independent", Severity::error}, "test depends on the order of the tests",
             "tests depend on the order of the tests", labelled(label::order_dependent), diagnosis);
    check_spread(suite, diagnosis);
    add_rows(
        suite, {"flaky", Severity::warning}, "test failed, and passed on a retry",
        "tests failed, and passed on a retry", [](const Row& row) { return row.is_flaky(); }, diagnosis);
    check_accounting(suite, diagnosis);
    check_tests_ran(suite, others_ran, diagnosis);
}

}  // namespace testtape::run
