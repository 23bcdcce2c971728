#include <fmt/format.h>

#include <algorithm>

#include "analyzers/sql/rows.hpp"
#include "cli/commands/commands.hpp"
#include "cli/providers.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "live/fleet/questions.hpp"
#include "live/history/latest.hpp"
#include "live/history/push.hpp"
#include "live/history/store.hpp"
#include "live/os/system.hpp"
#include "live/terminal.hpp"

namespace testtape::cli {
namespace {

class HistoryCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.several("INPUT", inputs_,
                          "Tapes, result files or folders to use instead of the state folder. "
                          "With push before them, the runs are sent to --server");
        arguments.option("--state", state_, "The folder in which run keeps its tapes; .testtape by default");
        arguments.flag("--slowest", slowest_, "The tests with the longest average time");
        arguments.flag("--flaky", flaky_, "The tests that both passed and failed on one build");
        arguments.flag("--newly-failing", newly_failing_,
                       "The tests that failed in their latest run, and have passed before");
        arguments.flag("--errors", errors_,
                       "The error findings of the latest runs, such as a failed build or a crash");
        arguments.option("--test", test_, "The results of the tests that have this in their names");
        arguments.option("--limit", limit_, "The most rows in each list; 10 by default");
        arguments.flag("--rebuild", rebuild_, "Make the index anew from the tapes");
        arguments.flag("--json", json_, "Print JSON");
        arguments.option("--server", url_,
                         "The URL of a ClickHouse server to ask, or to push to. "
                         "CLICKHOUSE_USER and CLICKHOUSE_PASSWORD are the credentials");
        arguments.option("--database", database_, "The server's database; testtape by default");
        arguments.option("--ca-file", ca_file_,
                         "The authorities to trust for HTTPS, instead of the system's");
        arguments.option("--timeout", timeout_,
                         "The most seconds for a request to the server; 120 by default");
        arguments.repeated("--suite", renamings_, "OLD=NEW: push a suite under another name");
    }

    Exit run() override {
        const bool pushing = take_push();
        if (!url_ && (pushing || database_ || ca_file_ || timeout_))
            throw Error("name the server, with --server URL");
        if (!inputs_.empty() && (!state_.empty() || rebuild_))
            throw Error(
                "inputs are used alone, with no index: leave out either them, or --state and --rebuild");
        print(pushing ? push() : answer());
        return Exit::done;
    }

private:
    struct List {
        bool wanted;
        History::Question question;
        std::string_view key;
        std::string title;
    };

    /// Without a server, a file or a folder named `push` is an input like any other.
    bool take_push() {
        std::error_code ignored;
        if (inputs_.empty() || inputs_.front() != "push") return false;
        if (!url_ && std::filesystem::exists("push", ignored)) return false;
        inputs_.erase(inputs_.begin());
        return true;
    }

    [[nodiscard]] bool names_a_list() const {
        return slowest_ || flaky_ || newly_failing_ || errors_ || test_;
    }

    [[nodiscard]] std::string push() const {
        if (names_a_list() || limit_)
            throw Error("push sends every run. To ask for a list, leave out the word push");
        fleet::Server server = named_server();
        HistoryPush sending(readers(), server, renamings_);
        inputs_.empty() ? sending.add_state(state(), rebuild_) : sending.add_inputs(inputs_);
        return sending.finish(json_);
    }

    std::string answer() {
        if (!renamings_.empty()) throw Error("--suite is only for history push");
        const std::size_t limit = number_of("--limit", limit_.value_or("10"));
        if (!names_a_list()) slowest_ = flaky_ = newly_failing_ = errors_ = true;
        return url_ ? answer_of_server(limit) : answer_of_index(limit);
    }

    [[nodiscard]] std::string answer_of_index(std::size_t limit) const {
        const History::Scope scope{
            .depth = std::max(flaky_ || newly_failing_ ? History::runs_compared : History::runs_averaged,
                              test_ ? limit : 0),
            .name_part = test_.value_or("")};
        const History history = inputs_.empty() ? open_history(readers(), state(), scope, rebuild_)
                                                : history_of(readers(), inputs_, scope);
        if (history.runs() == 0 && inputs_.empty()) tell_of_empty(state());
        return shown(history.runs(),
                     [&](History::Question question) { return history.ask(question, limit); });
    }

    [[nodiscard]] std::string answer_of_server(std::size_t limit) const {
        if (!inputs_.empty() || !state_.empty() || rebuild_) {
            throw Error(
                "the server is asked alone: leave out inputs, --state and --rebuild. To send runs, use "
                "history push");
        }
        fleet::Server server = named_server();
        const std::size_t runs = server.has_tables() ? fleet::count_runs(server) : 0;
        if (runs == 0)
            tell(fmt::format("this user sees no run in the database {}. Use testtape history push",
                             database()));
        return shown(runs, [&](History::Question question) {
            return fleet::ask(server, question, test_.value_or(""), limit);
        });
    }

    [[nodiscard]] std::string shown(std::size_t runs, const auto& ask) const {
        std::string text =
            json_ ? fmt::format(R"({{"format":1,"runs":{})", runs) : counted(runs, "run") + "\n";
        for (const List& list : lists()) {
            if (!list.wanted) continue;
            if (runs == 0) {
                if (json_) text += fmt::format(",\n\"{}\":[]", list.key);
                continue;
            }
            auto rows = ask(list.question);
            text += json_ ? fmt::format(",\n\"{}\":{}", list.key, trim(rows_as_json(rows)))
                          : titled(list, rows_as_text(rows));
        }
        return json_ ? text + "}\n" : text;
    }

    [[nodiscard]] std::vector<List> lists() const {
        using enum History::Question;
        return {{errors_, errors, "errors", "Runs with errors"},
                {newly_failing_, newly_failing, "newly_failing", "Newly failing"},
                {flaky_, flaky, "flaky", "Flaky (both outcomes on one build)"},
                {slowest_, slowest, "slowest",
                 fmt::format("Slowest (the latest {} runs of each)", History::runs_averaged)},
                {test_.has_value(), results, "results", "Results of " + printable(test_.value_or(""))}};
    }

    static std::string titled(const List& list, std::string table) {
        // What the tables and the JSON call a generation is the hash of a build.
        const std::size_t heading = table.find('\n');
        table.replace(0, heading,
                      replaced(replaced(table.substr(0, heading), "generations", "     builds"), "generation",
                               "build     "));
        const bool only_heading = table.find('\n') + 1 == table.size();
        return fmt::format("\n{}:{}", list.title, only_heading ? " none\n" : "\n" + table);
    }

    static std::size_t number_of(std::string_view option, std::string_view text) {
        const auto number = parse_integer(text);
        if (!number || *number < 1)
            throw Error(fmt::format("{} {}: give a whole number from 1", option, text));
        return static_cast<std::size_t>(*number);
    }

    [[nodiscard]] std::filesystem::path state() const {
        auto folder = state_to_read(state_);
        if (std::error_code ignored; !state_.empty() && !std::filesystem::is_directory(folder, ignored))
            throw Error(fmt::format("{}: there is no such folder", state_));
        return folder;
    }

    [[nodiscard]] std::string database() const { return database_.value_or("testtape"); }

    [[nodiscard]] fleet::Server named_server() const {
        constexpr std::size_t week = std::size_t{7} * 24 * 3600;  // libcurl refuses a few weeks and more.
        const std::size_t seconds = std::min(number_of("--timeout", timeout_.value_or("120")), week);
        return fleet::Server({.url = *url_,
                              .user = environment("CLICKHOUSE_USER"),
                              .password = environment("CLICKHOUSE_PASSWORD"),
                              .ca_file = ca_file_.value_or(""),
                              .timeout = std::chrono::seconds(seconds)},
                             database());
    }

    std::vector<std::string> inputs_;
    std::string state_;
    std::optional<std::string> test_;
    std::optional<std::string> limit_;
    bool slowest_ = false;
    bool flaky_ = false;
    bool newly_failing_ = false;
    bool errors_ = false;
    bool rebuild_ = false;
    bool json_ = false;
    std::optional<std::string> url_;
    std::optional<std::string> database_;
    std::optional<std::string> ca_file_;
    std::optional<std::string> timeout_;
    std::vector<std::string> renamings_;
};

}  // namespace

std::unique_ptr<Command> make_history() { return std::make_unique<HistoryCommand>(); }

}  // namespace testtape::cli
