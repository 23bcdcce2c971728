#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "analyzers/run/origin.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/numbers.hpp"
#include "cli/inputs.hpp"
#include "cli/providers.hpp"
#include "engine/support/slices.hpp"
#include "engine/support/text.hpp"
#include "engine/support/time.hpp"
#include "live/bisect/bisection.hpp"
#include "live/history/latest.hpp"
#include "live/history/store.hpp"
#include "live/os/foreground.hpp"
#include "live/os/interrupt.hpp"
#include "live/os/system.hpp"
#include "live/run/session.hpp"
#include "live/terminal.hpp"
#include "schemas/origin.hpp"

namespace testtape::cli {
namespace {

class Bisect final : public Command {
public:
    explicit Bisect(std::vector<std::string> words) : words_(std::move(words)) {}

    void declare(Arguments& arguments) override {
        arguments.required("TEST", request_.query, "A test's full name, or a part of it");
        arguments.several("INPUT", inputs_,
                          "A tape or a result file with the order, else the latest tape; and the project, if "
                          "this folder does not tell");
        arguments.option("-j,--jobs", jobs_, "Run up to this many trials side by side");
        arguments.option("--timeout", timeout_, "End a test after this many seconds, as a failure");
        arguments.flag("--in-place", request_.run.in_place, "Run from the build folder, and not from a copy");
        arguments.flag("--json", json_, "Print JSON");
        arguments.flag("--all", all_, "List every test of a large set, and shorten nothing");
        arguments.option("--state", state_, "The folder for tapes and history; else .testtape");
        for (const auto& provider : providers_) provider->declare(arguments);
    }

    std::vector<std::string>* foreign_arguments() override { return &foreign_; }

    Exit run() override {
        note_environment();
        std::erase_if(inputs_, [&](const std::string& input) {
            const bool is_target =
                std::filesystem::is_regular_file(input) &&
                std::ranges::any_of(providers_, [&](const auto& each) { return each->takes(input); });
            if (is_target) request_.run.targets.push_back(input);
            return is_target;
        });
        read_precedent();
        take_options();
        const InterruptGuard guard;
        const order::Bisection found = bisect_test(providers_, request_);
        const int signal = take_interrupt();
        print(json_ ? order::as_json(found) : order::as_text(found, all_));
        if (signal != 0) die_by(signal);
        return found.answer.verdict == bisect::Verdict::no_result ? Exit::unusable : Exit::done;
    }

private:
    /// A run of the test by itself has no order, so the runs before it are looked at too.
    void read_precedent() {
        constexpr std::size_t most_tapes = 5;
        if (!inputs_.empty()) return read_precedent(inputs_);
        std::vector<std::string> tapes;
        try {
            tapes = latest_tapes(most_tapes, state_);
        } catch (const Error&) {
            return;
        }
        for (const std::string& tape : tapes) {
            read_precedent({tape});
            if (!request_.precedent || request_.precedent->before.empty()) continue;
            return tell("the order is that of " + tape);
        }
        request_.precedent.reset();
    }

    void read_precedent(std::vector<std::string> paths) {
        Inputs inputs;
        inputs.set(std::move(paths));
        Analysis analysis(analyzers(), Details::all);
        report_ = inputs.report(analysis);
        request_.precedent = order::precedent_of(request_.query, report_);
    }

    /// A tape may be a stranger's, so only these are taken from it. The printed commands need them too.
    void follow(const order::Precedent& precedent, RunDefaults& defaults) {
        const Diagnosis& seen = *precedent.diagnosis;
        const auto take = [&](std::initializer_list<std::string_view> names, const std::string& value) {
            const auto is_given = [&](const std::string& word) {
                return is_one_of(before(word, "="), names);
            };
            if (std::ranges::none_of(words_, is_given))
                words_.insert(words_.begin(), {std::string(*names.begin()), value});
        };
        defaults.framework = seen.run.provider;
        if (defaults.framework == "unittest") take({"--python-framework"}, defaults.framework);
        if (!defaults.configuration && contains(replaced(seen.naming.location, "\\", "/"), "/bin/Release/"))
            take({"-c", "--configuration"}, defaults.configuration.emplace("Release"));
        // A test that was ended for its time would hang for ever.
        if (const auto limit = precedent.time_limit(); limit && !defaults.timeout) {
            defaults.timeout = limit;
            take({"--timeout"}, fmt::format("{:g}", to_seconds(*limit)));
        }
    }

    void take_options() {
        RunRequest& trials = request_.run;
        Config config;
        if (const auto file = find_config(std::filesystem::current_path())) config = read_config(*file);
        if (!config.steps.empty())
            tell("the steps of testtape.toml do not run. Start what the tests need beforehand");
        if (request_.precedent) follow(*request_.precedent, config.run);
        std::vector<std::string> placed = trials.targets;
        placed.insert(placed.end(), inputs_.begin(), inputs_.end());
        placed.push_back(request_.query);
        for (Field& fact : origin::Rerun(words_, placed).facts()) {
            if (fact.name == origin::options) request_.options = std::move(fact.value);
        }
        if (const auto own = request_.precedent
                                 ? run::origin_fact(request_.precedent->diagnosis->run, origin::options)
                                 : "";
            !own.empty() && request_.options.empty())
            tell(fmt::format("that run had the options {}. Give those to bisect that its tests need", own));

        config.run.filter.reset();
        take_defaults(config, providers_, trials);
        trials.options.jobs = jobs_ ? whole_number("--jobs", *jobs_, 1, 1024) : config.run.jobs.value_or(1);
        if (timeout_) trials.options.timeout = timeout_in(*timeout_);
        refuse_idle_flags(providers_, trials.targets);
        trials.state = state_folder(state_);
        for (const auto& provider : providers_) {
            provider->take_foreign(foreign_);
            provider->adjust(trials.options);
        }
    }

    std::vector<std::string> words_;
    RunProviders providers_ = run_providers();
    BisectRequest request_{.run = {.readers = readers()}};
    Report report_;  ///< The precedent refers to it.
    std::vector<std::string> inputs_;
    std::vector<std::string> foreign_;
    std::optional<std::string> jobs_;
    std::optional<std::string> timeout_;
    std::string state_;
    bool json_ = false;
    bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> make_bisect(std::vector<std::string> words) {
    return std::make_unique<Bisect>(std::move(words));
}

}  // namespace testtape::cli
