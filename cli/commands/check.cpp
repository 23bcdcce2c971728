#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/view.hpp"

namespace testtape::cli {
namespace {

class Check final : public Command {
public:
    void declare(Arguments& arguments) override {
        inputs_.declare(arguments);
        arguments.some_of("--fail-on", fail_on_, {"error", "warning", "undetermined"},
                          "Fail on these too, and not only on errors");
        view_.declare(arguments);
    }

    Exit run() override {
        const Report report = inputs_.report();
        view_.show(report);
        return std::ranges::any_of(report.runs, [this](const Diagnosis& run) { return fails(run); })
                   ? Exit::found
                   : Exit::done;
    }

private:
    [[nodiscard]] bool fails_on(std::string_view word) const {
        return std::ranges::count(fail_on_, word) > 0;
    }

    [[nodiscard]] bool fails(const Diagnosis& run) const {
        const Severity least = fails_on("warning") ? Severity::warning : Severity::error;
        return std::ranges::any_of(run.findings,
                                   [&](const Finding& finding) { return finding.severity >= least; }) ||
               (fails_on("undetermined") && !run.undetermined.empty());
    }

    Inputs inputs_;
    View view_{{.story = false}};
    std::vector<std::string> fail_on_;
};

}  // namespace

std::unique_ptr<Command> make_check() { return std::make_unique<Check>(); }

}  // namespace testtape::cli
