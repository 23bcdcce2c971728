#include <fmt/format.h>

#include <filesystem>
#include <span>
#include <utility>

#include "analyzers/run/outputs.hpp"
#include "analyzers/run/test_view.hpp"
#include "analyzers/test_story.hpp"
#include "cli/commands/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/providers.hpp"
#include "engine/support/shell.hpp"
#include "engine/support/slices.hpp"
#include "live/history/latest.hpp"
#include "live/history/store.hpp"
#include "live/terminal.hpp"

namespace testtape::cli {
namespace {

class Show final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.option("TEST", test_,
                         "Any part of a name that only one test has. Without it, the whole run");
        arguments.several("INPUT", inputs_,
                          "Tapes, or whatever else explain reads. Without any, the latest tape");
        arguments.option("--state", state_, "Take the latest tape from this folder, as given to run");
        arguments.flag("--all", all_, "Show every failure, whole and with its stack");
        arguments.flag("--json", json_, "Print JSON");
    }

    Exit run() override {
        if (names_an_input()) inputs_.insert(inputs_.begin(), std::exchange(test_, ""));
        if (!test_.empty()) return show_test();
        if (inputs_.empty()) {
            inputs_ = latest_tapes(1, state_);
            tell("reading the latest tape, " + inputs_.front());
        }
        const Report report = read(inputs_);
        const run::Summary summary = run::summarize(report);
        print(json_ ? run::as_json(summary, report, inputs_.front())
                    : run::review(summary, report, {all_, wants_colour()}));
        return Exit::done;
    }

private:
    /// A file of source stands for its tests.
    [[nodiscard]] bool names_an_input() const {
        std::error_code ignored;
        return test_ == "-" || test_.ends_with(".tape") ||
               (!test_.ends_with(".py") && std::filesystem::exists(test_, ignored));
    }

    [[nodiscard]] Report read(std::vector<std::string> paths) const {
        Inputs inputs;
        inputs.set(std::move(paths));
        Analysis analysis(analyzers(), test_.empty() && !json_ ? Details::of_failures : Details::all);
        return inputs.report(analysis);
    }

    /// A run of a few tests does not hide the latest result of another.
    [[nodiscard]] Exit show_test() const {
        constexpr std::size_t most_tapes = 20;
        std::vector<std::vector<std::string>> candidates;
        if (!inputs_.empty()) candidates.push_back(inputs_);
        for (const std::string& tape :
             inputs_.empty() ? latest_tapes(most_tapes, state_) : std::vector<std::string>())
            candidates.push_back({tape});
        std::vector<std::string> known;
        for (const std::vector<std::string>& paths : candidates) {
            const Report report = read(paths);
            const run::Summary summary = run::summarize(report);
            const auto lines = run::lines_meant(test_, summary, report);
            const bool is_latest = &paths == &candidates.front();
            for (const Diagnosis& diagnosis :
                 std::span(report.runs).first(is_latest ? report.runs.size() : 0)) {
                for (const TestCase& test : diagnosis.run.tests) known.push_back(test.name);
            }
            if (lines.empty()) continue;
            if (inputs_.empty())
                tell(fmt::format("reading the latest tape{}, {}", is_latest ? "" : " in which it ran",
                                 paths.front()));
            const auto past = history_of_test(lines.front().test->name);
            print(json_ ? run::as_json(summary, lines, past, paths.front())
                        : run::as_text(summary, lines, past, wants_colour()));
            return Exit::done;
        }
        const std::string_view name = tests_meant(test_, {known.begin(), known.end()}, npos).front();
        throw Error(fmt::format("{} has no result. To see why: testtape why {}", name, typable(test_)));
    }

    [[nodiscard]] std::vector<run::PastResult> history_of_test(std::string_view name) const {
        const History::Scope scope{.name_part = std::string(trim(without_case(name)))};
        const History history = open_history(readers(), state_to_read(state_), scope);
        std::vector<run::PastResult> past;
        for (Statement rows = history.ask(History::Question::results, npos); rows.next();) {
            const Cell seconds = rows.cell(2);
            const auto* known = std::get_if<double>(&seconds);
            past.push_back({.test = std::string(rows.bytes(6)),
                            .variant = std::string(rows.bytes(5)),
                            .time = std::string(rows.bytes(0)),
                            .outcome = std::string(rows.bytes(1)),
                            .seconds = known != nullptr ? std::optional(*known) : std::nullopt});
        }
        return past;
    }

    std::string test_;
    std::vector<std::string> inputs_;
    std::string state_;
    bool all_ = false;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_show() { return std::make_unique<Show>(); }

}  // namespace testtape::cli
