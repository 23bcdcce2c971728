#include "analyzers/reqnroll/analyzer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analyzers/reqnroll/matcher.hpp"
#include "schemas/reqnroll.hpp"

namespace testtape::reqnroll {
namespace {

bool has_stopped(std::optional<Outcome> outcome) {
    return outcome == Outcome::failed || outcome == Outcome::other;
}

std::optional<FailedStep> failed_step_of(const Match& match) {
    const TracedStep* cause = match.trace.cause();
    if (cause == nullptr || cause->status == StepStatus::skipped) return std::nullopt;
    return FailedStep{match.document->path, cause->line, cause->text, std::string(name_of(cause->status)),
                      cause->message};
}

/// The Messages may be of another run, so they count only where they tell the same failure.
bool tells_the_same(const FailedStep& step, const Result& result) {
    const std::string told = replaced(result.message + result.reason, "\r", "");
    // A provider has its own words for a step that is pending or undefined.
    if (step.status == name_of(StepStatus::pending) && contains(told, "not implemented")) return true;
    return contains(told, step.message.empty() ? "No matching step" : replaced(step.message, "\r", ""));
}

class StepFinder {
public:
    StepFinder(const ScenarioFold& fold, std::vector<std::string>& notices)
        : fold_(&fold), documents_(documents_of(fold, notices)) {
        // Between equals the first wins, and the path of a file says more than a URI in the Messages.
        for (const bool in_messages : {false, true}) {
            for (std::size_t i = 0; i < documents_.size(); ++i) {
                if (documents_[i].mapping && fold.features[i].in_messages == in_messages)
                    matcher_.add(documents_[i]);
            }
        }
        for (const SeenAttempt& attempt : fold.attempts) {
            const auto match = matcher_.match(attempt, documents_[attempt.feature]);
            const auto step = match ? failed_step_of(*match) : std::nullopt;
            if (!step) continue;
            attempted_[key_of(*match, false)].push_back(*step);
            if (match->row != nullptr) attempted_[key_of(*match, true)].push_back(*step);
        }
    }

    std::optional<FailedStep> step_of(const SeenResult& seen) {
        const auto match = matcher_.match(seen);
        if (!match) return std::nullopt;
        if (match->trace.fit == StepTrace::Fit::other_steps) edited.insert(match->document->path);
        if (match->trace.fit != StepTrace::Fit::absent) return failed_step_of(*match);
        const auto attempts = attempted_.find(key_of(*match, match->row != nullptr));
        if (attempts == attempted_.end()) return std::nullopt;
        std::optional<FailedStep> found;
        for (const FailedStep& step : attempts->second) {
            if (!tells_the_same(step, seen.result)) continue;
            if (found && found->line != step.line) return std::nullopt;
            found = step;
        }
        return found;
    }

    /// A run for each file of Messages.
    void add_own_runs(Report& report) {
        std::map<SessionId, std::size_t> runs;
        for (const SeenAttempt& attempt : fold_->attempts) {
            const auto match = matcher_.match(attempt, documents_[attempt.feature]);
            if (!match) continue;
            const auto [entry, is_new] = runs.try_emplace(attempt.place.session, report.runs.size());
            if (is_new) report.runs.push_back(run_in(attempt.source));
            std::vector<TestCase>& tests = report.runs[entry->second].run.tests;
            if (auto step = failed_step_of(*match))
                report.failed_steps[{entry->second, tests.size()}] = *step;
            const std::string row =
                match->row != nullptr ? fmt::format(" ({})", fmt::join(match->row->cells, ", ")) : "";
            tests.push_back({.id = fmt::format("{}:{}", documents_[attempt.feature].path, attempt.line),
                             .name = fmt::format("{}.{}{}", match->document->mapping->feature().title,
                                                 match->scenario->title, row),
                             .outcome = attempt.result.outcome,
                             .duration = attempt.result.duration,
                             .message = attempt.result.message});
        }
        for (const auto& [session, index] : runs) {
            Diagnosis& diagnosis = report.runs[index];
            const auto failed = std::ranges::count(diagnosis.run.tests, Outcome::failed, &TestCase::outcome);
            diagnosis.story.push_back(
                {.label = "run",
                 .what = fmt::format("{}, {} failed", counted(diagnosis.run.tests.size(), "scenario"),
                                     grouped(static_cast<std::size_t>(failed)))});
        }
    }

    std::set<std::string> edited;  ///< The features whose steps are not those that ran.

private:
    static std::string key_of(const Match& match, bool with_row) {
        return fmt::format("{}\n{}\n{}", match.document->mapping->feature().title, match.scenario->title,
                           with_row ? key_of_cells(match.row->cells) : "");
    }

    static Diagnosis run_in(const std::string& source) {
        return {
            .run = {.provider = std::string(provider_id),
                    .assembly = std::string(file_name(source)),
                    .files = {source}},
            .headline = {"Cucumber Messages"},
            .undetermined = {{"run-complete", "the test platform's account of the run: add its TRX file"}}};
    }

    const ScenarioFold* fold_;
    std::vector<Document> documents_;
    Matcher matcher_;
    TextMap<std::vector<FailedStep>> attempted_;
};

class StepAnalyzer final : public Analyzer {
public:
    StepAnalyzer() {
        fold_.on_result = [this](SeenResult seen) {
            if (has_stopped(seen.result.outcome)) failures_[seen.place.run].push_back(std::move(seen));
        };
    }

    void take(const Event& event, const Catalog& catalog) override { fold_.take(event, catalog); }

    void add_to(Report& report) const override {
        std::ranges::copy(fold_.damage, std::back_inserter(report.notices));
        if (fold_.features.empty()) return;
        StepFinder finder(fold_, report.notices);
        for (std::size_t run = 0; run < report.runs.size(); ++run) add_steps(finder, run, report);
        if (report.runs.empty()) finder.add_own_runs(report);
        for (const std::string& path : finder.edited)
            report.notices.push_back(
                path + ": some of its steps are not those that ran, so their failures have no line");
    }

private:
    /// Rows may share an id or a name. Those that also share their message are taken in order.
    void add_steps(StepFinder& finder, std::size_t index, Report& report) const {
        const TestRun& run = report.runs[index].run;
        for (const RunId recorded : run.recorded_runs) {
            const auto failures = failures_.find(recorded);
            if (failures == failures_.end()) continue;
            TextMap<std::deque<const SeenResult*>> by_id;
            TextMap<std::deque<const SeenResult*>> by_name;
            for (const SeenResult& seen : failures->second) {
                const std::string& message =
                    seen.result.message.empty() ? seen.result.reason : seen.result.message;
                if (!seen.id.empty()) by_id[seen.id + '\n' + message].push_back(&seen);
                by_name[seen.full_name + '\n' + message].push_back(&seen);
            }
            for (std::size_t i = 0; i < run.tests.size(); ++i) {
                const TestCase& test = run.tests[i];
                if (!has_stopped(test.outcome) || report.failed_steps.contains({index, i})) continue;
                auto* fitting = &by_id[test.id + '\n' + test.message];
                if (fitting->empty()) fitting = &by_name[test.name + '\n' + test.message];
                if (fitting->empty()) continue;
                if (auto step = finder.step_of(*fitting->front()))
                    report.failed_steps[{index, i}] = std::move(*step);
                fitting->pop_front();
            }
        }
    }

    ScenarioFold fold_;
    std::map<RunId, std::vector<SeenResult>> failures_;
};

}  // namespace

std::unique_ptr<Analyzer> make_analyzer() { return std::make_unique<StepAnalyzer>(); }

}  // namespace testtape::reqnroll
