#include <fmt/format.h>

#include <filesystem>

#include "cli/commands/commands.hpp"
#include "cli/listing.hpp"
#include "cli/outputs.hpp"
#include "cli/providers.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "engine/tape/tape_writer.hpp"
#include "live/dotnet/drivers/provider.hpp"
#include "live/dotnet/target.hpp"
#include "live/os/deadline.hpp"
#include "live/os/file_writing.hpp"
#include "live/python/run_provider.hpp"
#include "live/run/watch.hpp"
#include "live/terminal.hpp"
#include "recorder/intake.hpp"
#include "schemas/run.hpp"

namespace testtape::cli {
namespace {

class Discover final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.required("TARGET", targets_,
                           "Projects, solutions, test assemblies, or Python's folders and files");
        arguments.flag("--json", json_, "Print JSON, with categories, traits and more");
        arguments.option("-o,--output", output_, "Also write a tape, such as tests.tape");
        arguments.flag("--force", force_, "Replace the tape if it exists");
        arguments.flag("--no-build", options_.no_build, "Use the assemblies of your last build");
        arguments.option("-c,--configuration", options_.configuration, "The configuration, such as Release");
        arguments.option("--target-framework", options_.framework, "Only this one, such as net8.0");
        arguments.flag("--testing-platform", options_.testing_platform,
                       "Ask Microsoft.Testing.Platform even if VSTest would do");
        arguments.option("--settings", settings_, "A runsettings file, in place of the project's own");
        arguments.option("--timeout", timeout_,
                         "Seconds for the discovery of each assembly; 300 unless given");
        python_.declare_for_discovery(arguments);
        watch_.declare(arguments);
    }

    std::vector<std::string>* foreign_arguments() override { return &foreign_; }

    Exit run() override {
        check_output();
        complete_options();
        return watch_.repeat(targets_, {[this] { return list(); }});
    }

private:
    Exit list() {
        std::optional<tape::TapeWriter> tape;
        if (!output_.empty()) tape.emplace();
        TestListing listing(tape ? &*tape : nullptr);
        std::vector<std::string> of_python;
        for (const std::string& target : targets_) {
            if (!make_dotnet_provider()->takes(target) && python_.takes(target)) {
                of_python.push_back(target);
            } else if (foreign_.empty()) {
                dotnet::discover(target, options_, listing);
            } else {
                throw Error(fmt::format("{}: the arguments after -- are for a Python framework", target));
            }
        }
        python_.take_foreign(foreign_);
        const bool whole = of_python.empty() || python_.discover(of_python, listing);

        if (tape) {
            if (!settings_.empty()) Intake(formats(), listing).read(settings_);
            write_privately(output_, tape->close());
        }
        json_ ? listing.print_json() : listing.print_names();
        tell(fmt::format("{} in {}{}", counted(listing.tests(), "test"),
                         of_python.empty() ? counted(listing.assemblies(), "assembly", "assemblies")
                                           : counted(listing.assemblies(), "project"),
                         tape ? "; wrote " + output_ : ""));
        return whole ? Exit::done : Exit::found;
    }

    void check_output() const {
        require_apart(output_, settings_);
        for (const std::string& target : targets_) require_apart(output_, target);
        if (!force_) require_new(output_);
    }

    void complete_options() {
        options_.settings_file = settings_;
        options_.warning = tell;
        if (tells_to_terminal()) options_.progress = tell;
        if (timeout_.empty()) return;
        constexpr std::int64_t day = 86'400;
        const std::int64_t seconds = parse_integer(timeout_).value_or(0);
        if (seconds < 1 || seconds > day) {
            throw Error(fmt::format("--timeout takes whole seconds from 1 to {}, not {}", day, timeout_));
        }
        options_.discovery_limit = std::chrono::seconds(seconds);
        python_.limit_discovery(options_.discovery_limit);
    }

    std::vector<std::string> targets_;
    dotnet::DiscoverOptions options_;
    PythonProvider python_;
    Watch watch_;
    std::vector<std::string> foreign_;
    std::string output_;
    std::string settings_;
    std::string timeout_;
    bool json_ = false;
    bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> make_discover() { return std::make_unique<Discover>(); }

}  // namespace testtape::cli
