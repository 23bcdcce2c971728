#include "cli/commands/commands.hpp"
#include "cli/question.hpp"
#include "cli/view.hpp"

namespace testtape::cli {
namespace {

class ReplayCommand final : public Command {
public:
    void declare(Arguments& arguments) override {
        question_.inputs().declare(arguments);
        question_.declare(arguments, true);
        view_.declare(arguments);
    }

    Exit run() override {
        Report report;
        for (const nunit::Study& study : question_.studies(question_.changes()))
            report.runs.push_back(nunit::diagnose_with_replay(study));
        view_.show(report);
        return Exit::done;
    }

private:
    Question question_;
    View view_{{.executed = true}};
};

}  // namespace

std::unique_ptr<Command> make_replay() { return std::make_unique<ReplayCommand>(); }

}  // namespace testtape::cli
