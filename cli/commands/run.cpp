#include <fmt/format.h>

#include <algorithm>

#include "analyzers/dotnet/doctor/analyzer.hpp"
#include "analyzers/order/pointers.hpp"
#include "analyzers/run/analyzer.hpp"
#include "analyzers/run/outputs.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/numbers.hpp"
#include "cli/outputs.hpp"
#include "cli/providers.hpp"
#include "engine/support/shell.hpp"
#include "live/history/store.hpp"
#include "live/os/file_writing.hpp"
#include "live/os/foreground.hpp"
#include "live/os/system.hpp"
#include "live/run/failure_feed.hpp"
#include "live/run/order_flags.hpp"
#include "live/run/session.hpp"
#include "live/run/watch.hpp"
#include "live/terminal.hpp"
#include "recorder/secrets/arguments.hpp"

namespace testtape::cli {
namespace {

Field trait_in(const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == npos) throw Error(fmt::format("--trait takes Name=Value, and not {}", text));
    return {text.substr(0, equals), text.substr(equals + 1)};
}

std::string names_in(const std::vector<run::Suite>& suites) {
    std::string text;
    for (const run::Suite& suite : suites) {
        for (const run::Item& item : suite.items)
            text += item.left_out.empty() ? printable(item.test.full_name) + '\n' : "";
    }
    return text;
}

class RunCommand final : public Command {
public:
    explicit RunCommand(std::vector<std::string> words) : words_(std::move(words)) {}

    void declare(Arguments& arguments) override {
        arguments.several("TARGET", request_.targets,
                          "Projects, solutions or test assemblies; else those of this folder");
        arguments.option("-j,--jobs", jobs_, "Spread fixtures over up to this many hosts");
        arguments.option("-o,--output", output_, "Write the tape to this file too");
        arguments.flag("--force", force_, "Replace that file if it exists");
        arguments.option("--filter", request_.choice.filter, "Run the tests that this filter matches");
        arguments.repeated("--category", request_.choice.categories,
                           "Run the tests of a category; may be repeated");
        arguments.repeated("--trait", traits_, "Run the tests with a trait, as Name=Value; may be repeated");
        arguments.repeated("--test", request_.choice.names,
                           "Run a test or a fixture, by a name that only it has; may be repeated");
        arguments.flag("--failed", request_.choice.failed, "Run the tests that failed in their last run");
        arguments.flag("--affected", request_.choice.affected,
                       "Run the tests that your changes can reach; the first time all, twice, to map them");
        arguments.option("--shard", shard_, "Run the Kth of N parts, as K/N");
        arguments.repeated("--history", request_.history,
                           "Tapes or result files to plan by, and to balance shards by");
        arguments.option("--strategy", strategy_,
                         "How tests are dealt out to hosts; native unless given, or smart with -j");
        arguments.suggest("--strategy", {"native", "smart", "full", "assembly"});
        arguments.option("--timeout", timeout_, "End a test after this many seconds; no limit unless given");
        arguments.option("--retries", retries_, "Run a test that fails up to this many times more");
        arguments.flag("--fail-fast", fail_fast_, "Stop at the first failure");
        arguments.flag("--no-capture", no_capture_, "Do not keep what tests write");
        arguments.option("--min-memory", least_memory_,
                         "Start no further host with fewer MB free; 256 unless given");
        arguments.flag("--in-place", request_.in_place, "Run from the build folder, and not from a copy");
        arguments.flag("--dry-run", dry_run_, "Print the plan and its reasons, and run nothing");
        arguments.flag("-t,--list-tests", lists_,
                       "Print the names of the tests that would run, and run nothing");
        arguments.flag("--json", json_, "Print JSON");
        arguments.flag("--all", all_, "Show every failure whole, with its stack and output");
        arguments.option("--junit", junit_, "Also write the results to this file, as JUnit XML");
        arguments.option("--config", config_file_, "In place of the nearest testtape.toml");
        arguments.repeated("--step", steps_,
                           "Only this step of the workflow, with what it needs; may be repeated");
        arguments.option("--state", state_, "The folder for tapes and history; else .testtape");
        order_flags_.declare(arguments);
        watch_.declare(arguments);
        for (const auto& provider : providers_) provider->declare(arguments);
    }

    std::vector<std::string>* foreign_arguments() override { return &foreign_; }

    Exit run() override {
        note_environment();
        const auto file = config_file_ ? std::optional<std::filesystem::path>(*config_file_)
                                       : find_config(std::filesystem::current_path());
        if (file) config_ = read_config(*file);
        order_flags_.apply(request_);
        for (WorkflowStep& step : config_.steps) {
            // The command line wins.
            if (!request_.targets.empty()) step.targets.clear();
            if (request_.choice.filter) step.filter.reset();
            if (!request_.choice.categories.empty()) step.categories.clear();
        }
        request_.rerun = {words_, request_.targets};
        take_defaults(config_, providers_, request_);
        take_flags();
        const std::vector<run::Task> steps =
            steps_.empty() ? run::order_of(config_.tasks()) : run::closure_of(config_.tasks(), steps_);
        std::vector<std::string> targets = request_.targets;
        for (const WorkflowStep& step : config_.steps)
            targets.insert(targets.end(), step.targets.begin(), step.targets.end());
        refuse_idle_flags(providers_, std::move(targets));
        if (dry_run_ || lists_) return show_plans(steps);
        check_outputs();
        const auto round = [&, always = request_.options.failures_first](bool after_failures) {
            request_.options.failures_first = always || after_failures;
            return run_once(steps);
        };
        return watch_.repeat(request_.targets, {round, &request_.choice, [&] { return inputs(); }});
    }

private:
    [[nodiscard]] std::set<std::string> inputs() const {
        std::set<std::string> all;
        for (const auto& provider : providers_) all.merge(provider->inputs());
        return all;
    }

    void take_flags() {
        run::Options& options = request_.options;
        if (fail_fast_) options.continue_on_failure = false;
        if (no_capture_) options.capture_output = false;
        if (jobs_ && !config_.run.strategy) options.strategy = run::Strategy::smart;
        if (jobs_) options.jobs = whole_number("--jobs", *jobs_, 1, 1024);
        if (retries_) options.retries = whole_number("--retries", *retries_, 0, 100);
        if (least_memory_)
            request_.least_memory = std::uint64_t{whole_number("--min-memory", *least_memory_, 0, 1 << 30)}
                                    << 20U;
        if (timeout_) options.timeout = timeout_in(*timeout_);
        if (strategy_) options.strategy = run::strategy_named(*strategy_);
        if (options.has_order()) options.strategy = run::Strategy::native;
        if (shard_) request_.shard = run::Shard::parse(*shard_);
        if (shard_ && request_.choice.failed && request_.history.empty())
            throw Error(
                "--failed with --shard needs --history, so that all shards start from the same tests");
        for (const std::string& trait : traits_) request_.choice.traits.push_back(trait_in(trait));
        request_.state = state_folder(state_);
        for (const auto& provider : providers_) {
            provider->take_foreign(foreign_);
            provider->adjust(options);
            if (watch_.is_wanted()) provider->stay_warm();
        }
    }

    void check_outputs() const {
        std::error_code ignored;
        for (const std::string* file : {&output_, &junit_}) {
            if (file->empty()) continue;
            if (*file == "-" || std::filesystem::is_directory(*file, ignored) ||
                !std::filesystem::is_directory(std::filesystem::absolute(*file).parent_path(), ignored))
                throw Error(fmt::format("{}: name a file in a folder that exists", *file));
            for (const std::string& input : request_.targets) require_apart(*file, input);
            for (const std::string& input : request_.history) require_apart(*file, input);
        }
        if (!force_) require_new(output_);
    }

    [[nodiscard]] Exit show_plans(const std::vector<run::Task>& steps) const {
        const auto show = [&](const RunRequest& request) {
            const Coordinator planned(providers_, request);
            if (lists_ && !json_) return print(names_in(planned.suites()));
            print(json_ ? run::as_json(planned.plan(), planned.suites(), request.options)
                        : run::as_text(planned.plan(), planned.suites(), request.options));
        };
        if (steps.empty()) show(request_);
        for (const run::Task& task : steps) {
            const WorkflowStep& step = config_.step(task.name);
            const std::string line = fmt::format(
                "step {}{}: {}", task.name, task.always ? " (always)" : "",
                step.tests ? "tests" : fmt::to_string(fmt::join(secrets::note_arguments(step.command), " ")));
            json_ || lists_ ? tell(line) : print(printable(line) + '\n');
            if (step.tests) show(request_of(step, request_));
        }
        return Exit::done;
    }

    [[nodiscard]] Exit run_once(const std::vector<run::Task>& steps) const {
        const failure::Look look{.whole = all_, .colour = !json_ && wants_colour()};
        const run::Options& options = request_.options;
        FailureFeed feed(
            {json_ ? advise : print, look,
             options.retries > 0 || options.strategy != run::Strategy::native || options.failures_first});
        const bool with_output =
            json_ || !junit_.empty() || std::ranges::any_of(providers_, &RunProvider::wants_output);
        RunRecording recording(request_.state, output_, with_output ? Details::all : Details::of_failures,
                               [&](const Event& event) { feed.take(event); },
                               {run::make_analyzer(), doctor::make_analyzer()});
        const int signal = perform(providers_, request_, config_, steps, recording);
        const Report report = recording.report();
        const run::Summary summary = run::summarize(report);
        if (!junit_.empty()) write_atomically(junit_, run::as_junit(summary, report));
        bool refused = false;
        for (const auto& provider : providers_) refused |= !provider->review(report, json_);
        print(json_ ? run::as_json(summary, report, recording.path().string())
                    : run::as_text(summary, report, look));
        for (const auto& provider : providers_) (json_ ? advise : print)(provider->take_appendix());
        (json_ ? advise : print)(order::pointer_text(report));
        if (signal != 0) die_by(signal);
        const bool faulty = std::ranges::any_of(report.runs, [](const Diagnosis& diagnosis) {
            return std::ranges::count(diagnosis.findings, Severity::error, &Finding::severity) > 0;
        });
        const std::string state = state_.empty() ? "" : " --state " + typable(state_);
        if (summary.count(Outcome::failed) > 0) {
            tell(fmt::format(
                "for all of a failure: testtape show TEST{0}; for what has changed: testtape diff{0}",
                state));
        } else if (faulty) {
            tell("for more: testtape explain" + state);
        }
        return faulty || refused || summary.count(Outcome::failed) > 0 ? Exit::found : Exit::done;
    }

    std::vector<std::string> words_;
    RunProviders providers_ = run_providers();
    RunRequest request_{.readers = readers(), .may_skip_listing = true};
    Config config_;
    OrderFlags order_flags_;
    Watch watch_;
    std::vector<std::string> foreign_;
    std::vector<std::string> traits_;
    std::vector<std::string> steps_;
    std::optional<std::string> jobs_;
    std::optional<std::string> retries_;
    std::optional<std::string> least_memory_;
    std::optional<std::string> timeout_;
    std::optional<std::string> strategy_;
    std::optional<std::string> shard_;
    std::optional<std::string> config_file_;
    std::string output_;
    std::string junit_;
    std::string state_;
    bool force_ = false;
    bool fail_fast_ = false;
    bool no_capture_ = false;
    bool dry_run_ = false;
    bool lists_ = false;
    bool json_ = false;
    bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> make_run(std::vector<std::string> words) {
    return std::make_unique<RunCommand>(std::move(words));
}

}  // namespace testtape::cli
