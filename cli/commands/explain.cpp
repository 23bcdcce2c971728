#include "cli/commands/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/view.hpp"

namespace testtape::cli {
namespace {

class Explain final : public Command {
public:
    void declare(Arguments& arguments) override {
        inputs_.declare(arguments);
        view_.declare(arguments);
    }

    Exit run() override {
        view_.show(inputs_.report());
        return Exit::done;
    }

private:
    Inputs inputs_;
    View view_{{.story = true}};
};

}  // namespace

std::unique_ptr<Command> make_explain() { return std::make_unique<Explain>(); }

}  // namespace testtape::cli
