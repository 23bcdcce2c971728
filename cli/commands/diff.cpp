#include <algorithm>

#include "analyzers/diff/output.hpp"
#include "cli/commands/commands.hpp"
#include "cli/inputs.hpp"
#include "live/history/latest.hpp"
#include "live/origin/git.hpp"
#include "live/terminal.hpp"

namespace testtape::cli {
namespace {

class Diff final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.option("A", a_,
                         "The earlier run: a tape, dump, log, result file, folder or archive. Without it, "
                         "the tape before the latest");
        arguments.option("B", b_,
                         "The later run; the latest tape unless given. Either may be - for standard input");
        arguments.option("--state", state_, "Take the latest tapes from this folder, as given to run");
        arguments.flag("--json", json_, "Print everything as JSON");
        arguments.flag("--all", all_, "List every test that differs, and shorten nothing");
    }

    Exit run() override {
        if (a_ == "-" && b_ == "-") throw Error("standard input can be only one of the two runs");
        if (b_.empty()) take_latest();
        const Report a = report_of(a_);
        const Report b = report_of(b_);
        const auto runs = diff::compare(a, b, origin::between_commits);
        print(json_ ? diff::as_json(runs) : diff::as_text(runs, all_));
        return std::ranges::all_of(runs, &diff::RunComparison::alike) ? Exit::done : Exit::found;
    }

private:
    void take_latest() {
        const std::vector<std::string> tapes = latest_tapes(2, state_);
        if (a_.empty() && tapes.size() < 2)
            throw Error("there is only one tape, " + tapes.front() +
                        ". Run the tests again, or name two inputs");
        if (a_.empty()) a_ = tapes.back();
        b_ = tapes.front();
        tell("A is " + a_ + ", and B is the latest tape, " + b_);
    }

    static Report report_of(const std::string& path) {
        Inputs inputs;
        inputs.set({path});
        return inputs.report();
    }

    std::string a_;
    std::string b_;
    std::string state_;
    bool json_ = false;
    bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> make_diff() { return std::make_unique<Diff>(); }

}  // namespace testtape::cli
