#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analyzers/catalogue.hpp"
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

/// Takes the first error outside the tests that the record has as the cause.
void add_cause(const Record& record, FailingVerdict& verdict) {
    if (!verdict.cause.empty()) return;
    const auto suite = std::ranges::find_if(record.suite_results, [](const Observation& result) {
        return result.outcome == Outcome::failed && !result.message.empty();
    });
    if (suite != record.suite_results.end()) {
        verdict.cause = fmt::format("{}: {}", (*suite).title, gist_of((*suite).message));
        verdict.evidence.push_back(record.at((*suite).line, (*suite).title + " failed"));
    } else if (!record.messages.empty()) {
        verdict.cause = gist_of(record.messages.front().text);
        verdict.evidence.push_back(record.at(record.messages.front().line, "an error"));
    }
}

FailingVerdict of_exit_code(std::string_view whose, const SourcedFact& code) {
    return {.claim = fmt::format("{} exited with code {}", whose, code.text()),
            .evidence = {code.evidence("the exit code is " + code.text())}};
}

/// The totals of a result file that count an error, or a failure where they contradict its list.
const StatedTotals* failing_totals(const Record& file) {
    if (!is_result_file(file) || &file != siblings(file).front()) return nullptr;
    const auto fails = [](const StatedTotals& totals) {
        return totals.find(count::failed) > 0 || totals.find("failures") > 0 || totals.find("errors") > 0;
    };
    for (const Record* part : siblings(file)) {
        for (const auto all : {std::span(part->totals), session_totals(*part)}) {
            if (const auto found = std::ranges::find_if(all, fails); found != all.end())
                return found->find("errors") > 0 || !miscounts(siblings(file)).empty() ? &*found : nullptr;
        }
    }
    return nullptr;
}

/// What a record says against the run: with `own`, only what cannot be about another run.
std::optional<FailingVerdict> verdict_in(const Record& record, bool own) {
    const auto stated = [&](std::string_view name) {
        return own ? own_fact_of(record, name) : record.fact(name);
    };
    const std::string_view file = file_name(record.source.name);
    const SourcedFact code{&record, stated(fact::exit_code)};
    if (code && !code.is("0") && !record.is(kind::mtp_log))
        return of_exit_code(is_log(record) ? "the test runner" : "the command", code);
    if (const SourcedFact word{&record, stated(fact::verdict)}; word.is("failed")) {
        return FailingVerdict{.claim = fmt::format("{} marks the run as failed", file),
                              .evidence = {word.evidence("the run failed")}};
    }
    if (const StatedTotals* totals = failing_totals(record)) {
        return FailingVerdict{.claim = fmt::format("{} counts failures", file),
                              .evidence = {record.at(totals->line, "its totals")}};
    }
    return std::nullopt;
}

/// A verdict is on all the runs of the session that gives it, so that any of them may account for it.
class Court {
public:
    explicit Court(std::span<const Diagnosed> runs) : runs_(runs) {
        for (const Diagnosed& run : runs) {
            for (const Record* record : run.sources->records) by_session_[record->session_id].push_back(&run);
            if (run.sources->command != nullptr)
                by_session_[run.sources->command->session_id].push_back(&run);
        }
    }

    /// The most exact verdict comes first, as a run is failed only once.
    void sit() {
        for (const Diagnosed& run : runs_) hear_command_end(run);
        for (const Diagnosed& run : runs_) hear_application(run);
        for (const bool own : {true, false}) {
            for (const Diagnosed& run : runs_) {
                for (const Record* record : run.sources->records) hear(*record, own, run);
            }
        }
        for (const Diagnosed& run : runs_) {
            if (const Record* command = run.sources->command) hear(*command, false, run);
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
        const Record* command = run.sources->command;
        if (command == nullptr || by_session_.at(command->session_id).front() != &run) return;
        const Stated* signal = command->fact(fact::signal);
        const Stated* code = command->fact(fact::exit_code);
        Finding error{
            .code = rule::run_complete, .severity = Severity::error, .step = std::string(step::run_tests)};
        if (signal != nullptr || command->cancellation) {
            error.message = "the command was cancelled";
            error.cause =
                signal != nullptr ? "it was ended by signal " + signal->text : command->cancellation->text;
        } else if (code == nullptr) {
            error.message = "the recording stops before the command's end";
            error.cause = "the recorder was killed, or is still at work";
        } else if (run.sources->records.empty() && run.diagnosis->run.steps.front().steps.empty()) {
            error = no_run_in_command(code->text);
        } else {
            return;
        }
        tell_once(std::move(error), diagnoses_in(command->session_id, run));
    }

    void hear_application(const Diagnosed& run) const {
        using enum ExitMeaning::Kind;
        const RunSources& sources = *run.sources;
        const SourcedFact code = application_exit(sources);
        if (!code) return;
        const ExitMeaning meaning = meaning_of_exit(code.text());
        // A command may allow an empty assembly beside others.
        const bool allowed = code.is("8") && (sources.fact(fact::exit_code).is("0") ||
                                              sources.fact(fact::verdict).is("passed"));
        if (meaning.kind == passed || allowed) return;
        FailingVerdict verdict = of_exit_code("the test application", code);
        verdict.beyond_tests = meaning.kind == refused;
        if (verdict.beyond_tests) verdict.cause = meaning.text;
        for (const Record* record : sources.records) add_cause(*record, verdict);
        std::vector<Diagnosis*> scope = diagnoses_in(code.by->session_id, run);
        if (verdict.beyond_tests) scope.resize(1);
        account_for(std::move(verdict), scope);
    }

    void hear(const Record& record, bool own_facts, const Diagnosed& run) {
        if (heard_.contains(record.session_id)) return;
        auto verdict = verdict_in(record, own_facts);
        // A result file lacks an assembly that crashed before its first result.
        const auto broke_off = [](const RunSources* other) { return end_of(*other).broke_off(); };
        if (!verdict || std::ranges::any_of(*run.sources->invocation, broke_off)) return;
        std::vector<Diagnosis*> scope = diagnoses_in(record.session_id, run);
        // A result file has all the results of each assembly to which it gives a verdict.
        const bool own = is_result_file(record) && record.session->runs.size() > 1 && own_facts &&
                         own_fact_of(record, fact::verdict) != nullptr;
        add_cause(record, *verdict);
        if (own) {
            scope.resize(1);
        } else {
            heard_.insert(record.session_id);
            for (const Diagnosed* other : by_session_.at(record.session_id)) {
                for (const Record* part : other->sources->records) add_cause(*part, *verdict);
            }
        }
        if (verdict->cause.empty() && record.is(kind::command))
            verdict->cause =
                "another project did not build, or a later part of the command failed. Its output says which";
        account_for(std::move(*verdict), scope);
    }

    std::span<const Diagnosed> runs_;
    std::map<SessionId, std::vector<const Diagnosed*>> by_session_;
    std::set<SessionId> heard_;
};

void build_succeeds(const Diagnosed& run) {
    const RunSources& sources = *run.sources;
    const SourcedFact error = sources.fact(fact::build_failed);
    if (!error || (error.by == sources.command && sources.invocation->front() != &sources)) return;
    std::vector<Finding>& findings = run.diagnosis->findings;
    findings.insert(findings.begin(), {.code = rule::build_succeeds,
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
