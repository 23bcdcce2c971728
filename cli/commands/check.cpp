#include "cli/commands/commands.hpp"
#include "cli/gate.hpp"
#include "cli/inputs.hpp"
#include "cli/view.hpp"

namespace testtape::cli {
namespace {

class Check final : public Command {
public:
    void declare(Arguments& arguments) override {
        inputs_.declare_required(arguments);
        gate_.declare(arguments);
        view_.declare(arguments);
    }

    Exit run() override {
        const Report report = inputs_.report();
        view_.show(report);
        return gate_.exit_for(report);
    }

private:
    Inputs inputs_;
    View view_{{.story = false}};
    Gate gate_;
};

}  // namespace

std::unique_ptr<Command> make_check() { return std::make_unique<Check>(); }

}  // namespace testtape::cli
