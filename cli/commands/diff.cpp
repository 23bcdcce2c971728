#include <algorithm>

#include "analyzers/diff/output.hpp"
#include "cli/commands/commands.hpp"
#include "cli/inputs.hpp"
#include "live/terminal.hpp"

namespace testtape::cli {
namespace {

class Diff final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.required("A", a_, "The earlier run: a tape, dump, log, result file, folder or archive");
        arguments.required("B", b_, "The later run; either may be - for standard input");
        arguments.flag("--json", json_, "Print everything as JSON");
        arguments.flag("--all", all_, "List every test that differs, and shorten nothing");
    }

    Exit run() override {
        if (a_ == "-" && b_ == "-") throw Error("standard input can be only one of the two runs");
        const Report a = report_of(a_);
        const Report b = report_of(b_);
        const auto runs = diff::compare(a, b);
        print(json_ ? diff::as_json(runs) : diff::as_text(runs, all_));
        return std::ranges::all_of(runs, &diff::RunComparison::alike) ? Exit::done : Exit::found;
    }

private:
    static Report report_of(const std::string& path) {
        Inputs inputs;
        inputs.set({path});
        return inputs.report();
    }

    std::string a_;
    std::string b_;
    bool json_ = false;
    bool all_ = false;
};

}  // namespace

std::unique_ptr<Command> make_diff() { return std::make_unique<Diff>(); }

}  // namespace testtape::cli
