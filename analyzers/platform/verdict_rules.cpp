#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analyzers/platform/diagnose.hpp"
#include "analyzers/platform/stack.hpp"
#include "analyzers/verdict.hpp"
#include "engine/support/text.hpp"
#include "replay/platform/exit_codes.hpp"
#include "replay/platform/miscounts.hpp"
#include "replay/platform/observed_run.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

/// Takes the first error outside the tests that the witness has as the cause.
void add_cause(const Witness& witness, FailingVerdict& verdict) {
    if (!verdict.cause.empty()) return;
    const auto suite = std::ranges::find_if(witness.suite_results, [](const Reported& result) {
        return result.outcome == Outcome::failed && !result.message.empty();
    });
    if (suite != witness.suite_results.end()) {
        verdict.cause = fmt::format("{}: {}", suite->title(), gist_of(suite->message));
        verdict.evidence.push_back(witness.at(suite->line, suite->title() + " failed"));
    } else if (!witness.errors.empty()) {
        verdict.cause = gist_of(witness.errors.front().text);
        verdict.evidence.push_back(witness.at(witness.errors.front().line, "an error"));
    }
}

FailingVerdict of_exit_code(std::string_view whose, const Said& code) {
    return {.claim = fmt::format("{} exited with code {}", whose, code.text()),
            .evidence = {code.evidence("the exit code is " + code.text())}};
}

/// The totals of a result file that count an error, or a failure where they contradict its list.
const StatedTotals* failing_totals(const Witness& file) {
    if (!file.is_result_file() || &file != file.siblings.front()) return nullptr;
    const auto fails = [](const StatedTotals& totals) {
        return totals.find(count::failed) > 0 || totals.find("failures") > 0 || totals.find("errors") > 0;
    };
    for (const Witness* part : file.siblings) {
        for (const auto* all : {&part->totals, &part->session_totals}) {
            if (const auto found = std::ranges::find_if(*all, fails); found != all->end())
                return found->find("errors") > 0 || !miscounts(file.siblings).empty() ? &*found : nullptr;
        }
    }
    return nullptr;
}

/// What `facts`, which are the witness's, say against the run.
std::optional<FailingVerdict> verdict_in(const Witness& witness, const Statements& facts) {
    const std::string_view file = file_name(witness.source.name);
    const Said code{&witness, facts.find(group::run, fact::exit_code)};
    if (code && !code.is("0") && !witness.is(kind::mtp_log))
        return of_exit_code(witness.is_log() ? "the test runner" : "the command", code);
    if (const Said word{&witness, facts.find(group::run, fact::verdict)}; word.is("failed")) {
        return FailingVerdict{.claim = fmt::format("{} marks the run as failed", file),
                              .evidence = {word.evidence("the run failed")}};
    }
    if (const StatedTotals* totals = failing_totals(witness)) {
        return FailingVerdict{.claim = fmt::format("{} counts failures", file),
                              .evidence = {witness.at(totals->line, "its totals")}};
    }
    return std::nullopt;
}

/// A verdict is on all the runs of the session that gives it, so that any of them may account for it.
class Court {
public:
    explicit Court(std::span<const Diagnosed> runs) : runs_(runs) {
        for (const Diagnosed& run : runs) {
            for (const Witness* witness : run.account->witnesses)
                by_session_[witness->session].push_back(&run);
            if (run.account->command != nullptr) by_session_[run.account->command->session].push_back(&run);
        }
    }

    /// The most exact verdict comes first, as a run is failed only once.
    void sit() {
        for (const Diagnosed& run : runs_) hear_command_end(run);
        for (const Diagnosed& run : runs_) hear_application(run);
        for (const Statements Witness::* facts : {&Witness::own_facts, &Witness::facts}) {
            for (const Diagnosed& run : runs_) {
                for (const Witness* witness : run.account->witnesses) hear(*witness, witness->*facts, run);
            }
        }
        for (const Diagnosed& run : runs_) {
            if (const Witness* command = run.account->command) hear(*command, command->facts, run);
        }
    }

private:
    /// With `first` at the front.
    [[nodiscard]] std::vector<Diagnosis*> diagnoses_in(SessionId session, const Diagnosed& first) const {
        std::vector<Diagnosis*> all = {first.diagnosis};
        for (const Diagnosed* run : by_session_.at(session)) {
            if (run != &first) all.push_back(run->diagnosis);
        }
        return all;
    }

    /// Its runs may all be whole, and others that it was to start be missing.
    void hear_command_end(const Diagnosed& run) const {
        const Witness* command = run.account->command;
        if (command == nullptr || by_session_.at(command->session).front() != &run) return;
        const Stated* signal = command->fact(fact::signal);
        const Stated* code = command->fact(fact::exit_code);
        Finding error{
            .code = "run-complete", .severity = Severity::error, .step = std::string(step::run_tests)};
        if (signal != nullptr || command->cancellation) {
            error.message = "the command was cancelled";
            error.cause =
                signal != nullptr ? "it was ended by signal " + signal->text : command->cancellation->text;
        } else if (code == nullptr) {
            error.message = "the recording stops before the command's end";
            error.cause = "the recorder was killed, or is still at work";
        } else if (run.account->witnesses.empty() && run.diagnosis->run.steps.front().steps.empty()) {
            error = no_run_in_command(code->text);
        } else {
            return;
        }
        tell_once(std::move(error), diagnoses_in(command->session, run));
    }

    void hear_application(const Diagnosed& run) const {
        using enum ExitMeaning::Kind;
        const Account& account = *run.account;
        const Said code = application_exit(account);
        if (!code) return;
        const ExitMeaning meaning = meaning_of_exit(code.text());
        // A command may allow an empty assembly beside others.
        const bool allowed = code.is("8") && (account.fact(fact::exit_code).is("0") ||
                                              account.fact(fact::verdict).is("passed"));
        if (meaning.kind == passed || allowed) return;
        FailingVerdict verdict = of_exit_code("the test application", code);
        verdict.beyond_tests = meaning.kind == refused;
        if (verdict.beyond_tests) verdict.cause = meaning.text;
        for (const Witness* witness : account.witnesses) add_cause(*witness, verdict);
        std::vector<Diagnosis*> scope = diagnoses_in(code.by->session, run);
        if (verdict.beyond_tests) scope.resize(1);
        account_for(std::move(verdict), scope);
    }

    void hear(const Witness& witness, const Statements& facts, const Diagnosed& run) {
        if (heard_.contains(witness.session)) return;
        auto verdict = verdict_in(witness, facts);
        // A result file lacks an assembly that crashed before its first result.
        const auto broke_off = [](const Account* other) { return end_of(*other).broke_off(); };
        if (!verdict || std::ranges::any_of(*run.account->invocation, broke_off)) return;
        std::vector<Diagnosis*> scope = diagnoses_in(witness.session, run);
        // A result file has all the results of each assembly to which it gives a verdict.
        const bool own = witness.is_result_file() && witness.session_runs > 1 &&
                         &facts == &witness.own_facts && facts.find(group::run, fact::verdict) != nullptr;
        add_cause(witness, *verdict);
        if (own) {
            scope.resize(1);
        } else {
            heard_.insert(witness.session);
            for (const Diagnosed* other : by_session_.at(witness.session)) {
                for (const Witness* part : other->account->witnesses) add_cause(*part, *verdict);
            }
        }
        if (verdict->cause.empty() && witness.is(kind::command))
            verdict->cause =
                "another project did not build, or a later part of the command failed. Its output says which";
        account_for(std::move(*verdict), scope);
    }

    std::span<const Diagnosed> runs_;
    std::map<SessionId, std::vector<const Diagnosed*>> by_session_;
    std::set<SessionId> heard_;
};

void build_succeeds(const Diagnosed& run) {
    const Account& account = *run.account;
    const Said error = account.fact(fact::build_failed);
    if (!error || (error.by == account.command && account.invocation->front() != &account)) return;
    std::vector<Finding>& findings = run.diagnosis->findings;
    findings.insert(findings.begin(), {.code = "build-succeeds",
                                       .severity = Severity::error,
                                       .message = "the build failed",
                                       .cause = error.text(),
                                       .evidence = {error.evidence("the first error of the build")},
                                       .step = std::string(step::run_tests)});
}

}  // namespace

void check_verdicts(std::span<const Diagnosed> runs) {
    for (const Diagnosed& run : runs) build_succeeds(run);
    Court(runs).sit();
}

}  // namespace testtape::platform
