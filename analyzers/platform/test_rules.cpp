#include <fmt/format.h>

#include <algorithm>

#include "analyzers/platform/entries.hpp"
#include "analyzers/platform/rules.hpp"
#include "engine/support/text.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

void results_arrive(const ObservedRun& run, Diagnosis& diagnosis) {
    // A log that is merely cut also ends with results that are yet to be sent.
    const auto never_sent = [&](const Entry& entry) {
        return entry.inner && entry.inner->label == unsent_label && entry.inner.by->damage.empty() &&
               run.end.broke_off();
    };
    // A result that the adapter's own record shows to be dropped has the adapter's finding.
    const bool told = diagnosis.find("result-reportable") != nullptr;
    Entries lost = entries_where(run, [&](const Entry& entry) {
        if (entry.result || entry.in_doubt) return false;
        const bool ran = entry.passed_on || (entry.inner && entry.test.executed != false && !told);
        return never_sent(entry) || (ran && entry.test.reported == false);
    });
    if (lost.empty()) return;
    const auto failed = [](const Entry* entry) { return entry->test.outcome == Outcome::failed; };
    const std::size_t failures = lost.size() - std::ranges::stable_partition(lost, failed).size();
    const auto& witnesses = run.account->witnesses;
    const auto file = std::ranges::find_if(
        witnesses, [](const Witness* w) { return w->is_result_file() && w->shows_reported(); });
    const Witness* reporter = file != witnesses.end() ? *file : run.account->reporter();
    Finding finding{
        .code = "results-arrive",
        .severity = Severity::error,
        .message = fmt::format("{} missing from {}",
                               counted(lost.size(), "test finished and is", "tests finished and are"),
                               file != witnesses.end() ? file_name(reporter->source.name) : "the results"),
        .tests = names_of<std::string>(lost),
        .step = std::string(step::test_output)};
    if (failures > 0) finding.message += fmt::format("; {} failed", grouped(failures));
    if (run.end.broke_off())
        finding.cause = "a host sends its results in batches, and the last one never left it";
    if (const auto& inner = lost.front()->inner)
        finding.evidence.push_back(inner.evidence(lost.front()->test.name + " finishes"));
    if (reporter != nullptr)
        finding.evidence.push_back(
            reporter->at(reporter->end.value_or(1), "it has " + counted(reporter->results.size(), "result")));
    diagnosis.findings.push_back(std::move(finding));
}

void selected_not_dropped(const ObservedRun& run, Diagnosis& diagnosis) {
    constexpr std::string_view code = "selected-not-dropped";
    if (run.end.how != Ending::finished || !run.roster.all_results || diagnosis.find(code) != nullptr) return;
    const Entries absent =
        entries_where(run, [](const Entry& e) { return e.request && !e.finished() && !e.in_doubt; });
    if (run.count(&Entry::request) > 0 && run.count(&Entry::in_doubt) == 0) {
        diagnosis.settle(code);
        if (absent.empty()) diagnosis.settle("input-found");
    }
    if (absent.empty()) return;
    diagnosis.findings.push_back(
        {.code = std::string(code),
         .severity = Severity::warning,
         .message = counted(absent.size(), "selected test got no result", "selected tests got no result"),
         .tests = names_of<std::string>(absent),
         .evidence = {absent.front()->request.evidence(absent.front()->test.name + " was selected")},
         .step = std::string(step::engine_run)});
}

void tests_ran(const ObservedRun& run, Diagnosis& diagnosis) {
    const Account& account = *run.account;
    if (run.results() != 0 || run.count(&Entry::finished) > 0 || diagnosis.find("totals-agree") != nullptr)
        return;
    const Said code = account.fact(fact::exit_code);
    const Said verdict = account.fact(fact::verdict);
    const bool green = code ? code.is("0") : !verdict || verdict.is("passed");
    if (run.end.broke_off() && !code.is("0")) return;
    Finding finding{.code = "tests-ran",
                    .severity = Severity::error,
                    .message = "no test ran",
                    .step = std::string(step::engine_run)};
    if (account.beside_results || std::ranges::any_of(*account.invocation, &Account::has_results)) {
        finding.severity = Severity::note;
        finding.message += " in this assembly, though some did in others";
    } else if (green) {
        finding.message += code ? ", and the exit code is 0" : ", and nothing marks the run as failed";
    }
    if (code) finding.evidence.push_back(code.evidence("the exit code is " + code.text()));
    if (const Said no_match = account.own_fact(fact::no_match)) {
        // The platform blames the filter whatever the reason, and the adapter's rules know better.
        const bool explained = std::ranges::any_of(
            diagnosis.findings, [](const Finding& other) { return other.severity != Severity::note; });
        finding.cause = explained ? "the platform was given no test" : "the filter matches no test";
        finding.evidence.push_back(no_match.evidence(finding.cause));
    } else if (const Said no_tests = account.own_fact(fact::no_tests)) {
        finding.cause = "no adapter offered a test in this assembly";
        finding.evidence.push_back(no_tests.evidence(finding.cause));
    }
    diagnosis.findings.push_back(std::move(finding));
}

}  // namespace

void check_tests(const ObservedRun& run, Diagnosis& diagnosis) {
    if (run.account->is_listing()) return;
    results_arrive(run, diagnosis);
    selected_not_dropped(run, diagnosis);
    tests_ran(run, diagnosis);
    check_identities(run, diagnosis);
}

}  // namespace testtape::platform
