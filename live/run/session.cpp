#include "live/run/session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/support/time.hpp"
#include "live/excerpt.hpp"
#include "live/history/store.hpp"
#include "live/origin/git.hpp"
#include "live/os/child.hpp"
#include "live/os/deadline.hpp"
#include "live/os/interrupt.hpp"
#include "live/run/progress_line.hpp"
#include "live/terminal.hpp"
#include "recorder/secrets/arguments.hpp"
#include "schemas/run.hpp"

namespace testtape {
namespace {

using run::Verdict;

class RunSession {
public:
    RunSession(const RunProviders& providers, RunRecording& recording)
        : providers_(&providers), recording_(&recording) {}

    /// `limit` is for all the tests together.
    Verdict run_tests(RunRequest request, std::optional<Ticks> limit = std::nullopt) {
        request.will_run = true;
        const std::vector<Format> formats = request.readers.formats();
        Coordinator coordinator(*providers_, std::move(request));
        const std::size_t earlier_errors = journal().errors();
        std::stop_source overdue;
        const Instant start = now();
        std::size_t failed = 0;
        bool was_rechecked = false;
        const bool whole =
            coordinator.execute(journal(), overdue.get_token(), [&](const run::Progress& progress) {
                failed = progress.failed + progress.faults;
                was_rechecked |= progress.failed > 0;
                progress_.show(progress);
                tick();
                if (limit && now() - start > *limit && overdue.request_stop())
                    journal().cancel(fmt::format("its step did not end within {:g} s", to_seconds(*limit)),
                                     now());
            });
        for (const auto& provider : *providers_) {
            for (const run::Suite& suite : coordinator.suites())
                recording_->keep(provider->companions_of(suite), formats);
        }
        if (!whole || failed > 0 || journal().errors() > earlier_errors) return Verdict::failed;
        // Retries would count for the time of the run.
        if (!was_rechecked) coordinator.suggest_spreading(now() - start);
        return Verdict::passed;
    }

    void run_steps(const RunRequest& request, const Config& config, const std::vector<run::Task>& steps) {
        const auto act = [&](const run::Task& task) {
            // A clean-up gives way only to a further Ctrl+C.
            note_interrupt();
            const WorkflowStep& step = config.step(task.name);
            tell("step " + task.name);
            show_status("step " + task.name);
            journal().step(0, run::step::task, Edge::begin, task.name, "", now());
            const Verdict verdict =
                step.tests ? run_tests(request_of(step, request), step.timeout) : run_command(step);
            // Tests that fail have their own results.
            journal().step(0, run::step::task, Edge::end, task.name,
                           step.tests && verdict == Verdict::failed ? "ended" : std::string(name_of(verdict)),
                           now());
            return verdict;
        };
        const auto skipped = [&](const run::Task& task, const std::string& why) {
            tell(fmt::format("step {} is skipped: {}", task.name, why));
            journal().step(0, run::step::task, Edge::end, task.name, "skipped", now());
        };
        run::perform(steps, act, [&] { return note_interrupt() != 0; }, skipped);
    }

    /// Gives the signal that has interrupted the session, or 0.
    int note_interrupt() {
        const int signal = take_interrupt();
        if (signal != 0 && std::exchange(signal_, signal) == 0) journal().cancel("it was interrupted", now());
        return signal_;
    }

    void end(const char* error) {
        if (error != nullptr && !journal_) return;
        if (error != nullptr) journal().log(0, run::topic::error, error, now());
        journal().end(now());
        recording_->close();
    }

private:
    /// A request that is refused leaves no tape.
    run::Journal& journal() {
        if (journal_) return *journal_;
        run::Journal& opened =
            journal_.emplace(recording_->open(), recording_->path().generic_string(), began_);
        for (auto& [name, value] : survey_.facts()) opened.state(0, name, std::move(value));
        return opened;
    }

    void tick() {
        recording_->tick();
        if (!next_poll_.passed()) return;
        next_poll_ = Deadline(wait_slice);
        for (const auto& step : ended_steps_) step->poll();
    }

    Verdict run_command(const WorkflowStep& step) {
        const std::string& name = step.command.front();
        const auto program = std::filesystem::path(name).has_parent_path() ? std::optional(step.folder / name)
                                                                           : find_program(name);
        if (!program) throw Error(fmt::format("step {}: {} is not on PATH", step.task.name, name));
        CommandLine command{*program, {step.command.begin() + 1, step.command.end()}, step.folder};
        for (const auto& [variable, value] : step.env) command.variables[variable] = value;
        secrets::note_command(command);
        const Ticks limit = step.timeout.value_or(std::chrono::minutes(5));
        auto child = std::make_unique<Child>(command, Child::Offspring::stay);
        std::optional<int> code;
        for (const Instant start = now(); !code && now() - start < limit; tick())
            code = child->wait(wait_slice);
        const std::string output = child->output();
        if (code) ended_steps_.push_back(std::move(child));
        if (!output.empty()) journal().log(0, run::topic::information, output, now());
        if (code == 0) return Verdict::passed;
        constexpr std::size_t most_lines = 20;
        const auto lines = lines_of(output);
        for (const std::string& line : std::span(lines).last(std::min(lines.size(), most_lines)))
            tell("  " + line);
        tell(code ? fmt::format("step {} exited with {}", step.task.name, *code)
                  : fmt::format("step {} did not end within {:g} s", step.task.name, to_seconds(limit)));
        return Verdict::failed;
    }

    InterruptGuard guard_;
    origin::Survey survey_;
    ProgressLine progress_;
    const RunProviders* providers_;
    RunRecording* recording_;
    Instant began_ = now();
    std::optional<run::Journal> journal_;
    int signal_ = 0;
    std::vector<std::unique_ptr<Child>>
        ended_steps_;  ///< What they have started, such as a server, goes with them.
    Deadline next_poll_{wait_slice};
};

}  // namespace

void take_defaults(const Config& config, const RunProviders& providers, RunRequest& request) {
    const RunDefaults& defaults = config.run;
    run::Options& options = request.options;
    if (request.targets.empty()) request.targets = defaults.targets;
    if (!request.choice.filter && !options.in_order) request.choice.filter = defaults.filter;
    if (defaults.jobs) options.strategy = run::Strategy::smart;
    if (defaults.strategy) options.strategy = run::strategy_named(*defaults.strategy);
    options.jobs = defaults.jobs.value_or(options.jobs);
    options.timeout = defaults.timeout.value_or(options.timeout);
    options.retries = defaults.retries.value_or(options.retries);
    options.continue_on_failure = defaults.continue_on_failure.value_or(true);
    options.capture_output = defaults.capture_output.value_or(true);
    request.in_place |= defaults.in_place.value_or(false);
    if (defaults.min_memory_mb) request.least_memory = std::uint64_t{*defaults.min_memory_mb} << 20U;
    request.groups = config.groups;
    request.unseen = config.unseen;
    for (const auto& provider : providers) provider->complete(defaults);
}

RunRequest request_of(const WorkflowStep& step, RunRequest request) {
    if (!step.targets.empty()) request.targets = step.targets;

    if (step.filter) request.choice.filter = step.filter;
    if (!step.categories.empty()) request.choice.categories = step.categories;
    return request;
}

int perform(const RunProviders& providers, const RunRequest& request, const Config& config,
            const std::vector<run::Task>& steps, RunRecording& recording) {
    RunSession session(providers, recording);
    try {
        steps.empty() ? static_cast<void>(session.run_tests(request))
                      : session.run_steps(request, config, steps);
    } catch (const std::exception& error) {
        if (session.note_interrupt() == 0) {
            session.end(error.what());
            throw;
        }
    }
    const int signal = session.note_interrupt();
    session.end(nullptr);
    retire_tapes(request.readers, request.state);
    return signal;
}

}  // namespace testtape
