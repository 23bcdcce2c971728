#include "cli/commands/commands.hpp"
#include "cli/providers.hpp"
#include "live/os/system.hpp"
#include "live/serve/server.hpp"
#include "live/serve/testing.hpp"

namespace testtape::cli {
namespace {

class Serve final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.option("--state", state_, "The folder for tapes and history; else .testtape");
        for (const auto& provider : providers_) provider->declare(arguments);
    }

    Exit run() override {
        note_environment();
        Methods methods = served_methods();
        add_testing_methods(methods, providers_, readers(), state_);
        Channel channel;
        serve(channel, methods);
        return Exit::done;
    }

private:
    RunProviders providers_ = run_providers();
    std::string state_;
};

}  // namespace

std::unique_ptr<Command> make_serve() { return std::make_unique<Serve>(); }

}  // namespace testtape::cli
