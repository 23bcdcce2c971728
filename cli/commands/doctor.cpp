#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "analyzers/dotnet/doctor/analyzer.hpp"
#include "cli/commands/commands.hpp"
#include "cli/gate.hpp"
#include "cli/view.hpp"
#include "engine/contracts/error.hpp"
#include "engine/secrets/masking.hpp"
#include "engine/support/shell.hpp"
#include "engine/support/text.hpp"
#include "live/dotnet/doctor/examination.hpp"
#include "live/dotnet/doctor/sources.hpp"
#include "live/os/system.hpp"
#include "live/terminal.hpp"

namespace testtape::cli {
namespace {

class Doctor final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.option("TARGET", target_,
                         "A project, a solution, a folder or a test assembly; else this folder");
        arguments.some_of("--translate", runners_, {"vstest", "mtp"},
                          "Only print the test command after -- as this runner takes it");
        gate_.declare(arguments);
        view_.declare(arguments);
    }

    std::vector<std::string>* foreign_arguments() override { return &words_; }

    Exit run() override {
        note_environment();
        Analysis analysis({doctor::make_analyzer()});
        secrets::Masking masking(analysis);
        dotnet::examine(call(), "before", masking);
        for (const std::string& runner : runners_) {
            const auto mode = runner == "mtp" ? doctor::Mode::platform : doctor::Mode::vstest;
            for (const Fix& fix : doctor::translations(*analysis.store(), mode))
                print(printable(fix.text) + '\n');
        }
        if (!runners_.empty()) return Exit::done;
        const Report report = analysis.report();
        view_.show(report);
        return gate_.exit_for(report);
    }

private:
    [[nodiscard]] dotnet::TestCall call() const {
        dotnet::TestCall call{std::filesystem::current_path(), words_};
        if (words_.empty() || words_.front().starts_with('-'))
            call.words.insert(call.words.begin(), {"dotnet", "test"});
        const doctor::Request request = doctor::Request::parse(call.words);
        if (!target_.empty() && !request.target().empty())
            throw Error("name the project either as TARGET or in the command after --, and not in both");
        if (!target_.empty()) call.words.insert(call.words.begin() + std::ssize(request.start), target_);

        const std::string named = target_.empty() ? request.target() : target_;
        const std::filesystem::path target = named.empty() ? "." : named;
        std::error_code ignored;
        if (!std::filesystem::exists(target, ignored))
            throw Error(fmt::format("{}: there is no such file", named));
        if (std::filesystem::is_directory(target, ignored)
                ? dotnet::projects_below(target).empty()
                : !target_.empty() && !doctor::is_project_name(named) && !named.ends_with(".dll")) {
            throw Error(
                fmt::format("{}: there is no .NET project here, and doctor examines no other. For Python's "
                            "tests, see what is collected with  testtape discover {}",
                            target.string(), typable(target.string())));
        }
        return call;
    }

    std::string target_;
    std::vector<std::string> words_;
    std::vector<std::string> runners_;
    Gate gate_;
    View view_{{.story = false}};
};

}  // namespace

std::unique_ptr<Command> make_doctor() { return std::make_unique<Doctor>(); }

}  // namespace testtape::cli
