#include <fmt/format.h>

#include <algorithm>

#include "analyzers/sql/rows.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/history_store.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"

namespace testtape::cli {
namespace {

class HistoryCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.several("INPUT", inputs_,
                          "Tapes, result files or folders to use instead of the state folder");
        arguments.option("--state", state_, "The folder in which run keeps its tapes; .testtape by default");
        arguments.flag("--slowest", slowest_, "The tests with the longest average time");
        arguments.flag("--flaky", flaky_, "The tests that both passed and failed on one generation");
        arguments.flag("--newly-failing", newly_failing_,
                       "The tests that failed in their latest run, and passed in the one before");
        arguments.option("--test", test_, "The results of the tests that have this in their names");
        arguments.option("--limit", limit_, "The most rows in each list; 10 by default");
        arguments.flag("--rebuild", rebuild_, "Make the index anew from the tapes");
        arguments.flag("--json", json_, "Print JSON");
    }

    Exit run() override {
        const auto number = parse_integer(limit_);
        if (!number || *number < 1)
            throw Error(fmt::format("--limit {}: give a whole number from 1", limit_));
        const auto limit = static_cast<std::size_t>(*number);
        if (!slowest_ && !flaky_ && !newly_failing_ && !test_) slowest_ = flaky_ = newly_failing_ = true;

        const History history = open(
            {.depth = std::max(flaky_ ? History::runs_compared : History::runs_averaged, test_ ? limit : 0),
             .name_part = test_.value_or("")});
        std::string text = json_ ? fmt::format(R"({{"format":1,"runs":{})", history.runs())
                                 : counted(history.runs(), "run") + "\n";
        for (const List& list : lists()) {
            if (!list.wanted || (!json_ && history.runs() == 0)) continue;
            Statement rows = history.ask(list.question, limit);
            text +=
                json_ ? fmt::format(",\n\"{}\":{}", list.key, trim(rows_as_json(rows))) : as_text(list, rows);
        }
        print(json_ ? text + "}\n" : text);
        return Exit::done;
    }

private:
    struct List {
        bool wanted;
        History::Question question;
        std::string_view key;
        std::string title;
    };

    [[nodiscard]] std::vector<List> lists() const {
        using enum History::Question;
        return {{newly_failing_, newly_failing, "newly_failing", "Newly failing"},
                {flaky_, flaky, "flaky", "Flaky (both outcomes on one generation)"},
                {slowest_, slowest, "slowest",
                 fmt::format("Slowest (the latest {} runs of each)", History::runs_averaged)},
                {test_.has_value(), results, "results", "Results of " + printable(test_.value_or(""))}};
    }

    static std::string as_text(const List& list, Statement& rows) {
        const std::string table = rows_as_text(rows);
        const bool only_heading = table.find('\n') + 1 == table.size();
        return fmt::format("\n{}:{}", list.title, only_heading ? " none\n" : "\n" + table);
    }

    [[nodiscard]] History open(const History::Scope& scope) const {
        if (!inputs_.empty()) {
            if (!state_.empty() || rebuild_)
                throw Error(
                    "inputs are used alone, with no index: leave out either them, or --state and --rebuild");
            return history_of(inputs_, scope);
        }
        const auto state = state_folder(state_);
        if (std::error_code ignored; !state_.empty() && !std::filesystem::is_directory(state, ignored))
            throw Error(fmt::format("{}: there is no such folder", state_));
        History history = open_history(state, scope, rebuild_);
        if (history.runs() == 0) {
            tell(fmt::format("there is no run in {} yet. Use testtape run, or name tapes or result files",
                             tapes_folder(state).string()));
        }
        return history;
    }

    std::vector<std::string> inputs_;
    std::string state_;
    std::optional<std::string> test_;
    std::string limit_ = "10";
    bool slowest_ = false;
    bool flaky_ = false;
    bool newly_failing_ = false;
    bool rebuild_ = false;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_history() { return std::make_unique<HistoryCommand>(); }

}  // namespace testtape::cli
