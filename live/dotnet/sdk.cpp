#include "live/dotnet/sdk.hpp"

#include <fmt/format.h>

#include <cctype>
#include <utility>

#include "engine/support/escapes.hpp"
#include "engine/support/slices.hpp"
#include "live/excerpt.hpp"
#include "live/os/conventions.hpp"
#include "live/os/system.hpp"
#include "recorder/dotnet/assembly.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds query_limit{60};

/// NuGet's locks on the user's package cache work only while every restore keeps them in the same folder.
fs::path usual_nuget_scratch() {
    if (const auto chosen = environment_if_set("NUGET_SCRATCH")) return *chosen;
    return fs::temp_directory_path() /
           ("NuGetScratch" + (os::here.shares_temporary_folder ? user_name() : ""));
}

/// MSBuild names the project after each error.
std::string without_project(const std::string& line) {
    return line.ends_with(']') ? line.substr(0, line.rfind(" [")) : line;
}

}  // namespace

Sdk::Sdk(TemporaryFolder& scratch)
    : variables_{{"DOTNET_CLI_USE_MSBUILD_SERVER", "0"},
                 {"DOTNET_NOLOGO", "1"},
                 {"MSBUILDTERMINALLOGGER", "off"},
                 {"NUGET_SCRATCH", usual_nuget_scratch().string()},
                 {std::string(os::here.temporary_variable), scratch.make("tmp").string()},
                 {"VSTEST_DIAG", ""},
                 {"MSBUILDDISABLENODEREUSE", "1"},
                 {"TESTINGPLATFORM_TELEMETRY_OPTOUT", "1"}} {
    constexpr std::string_view advice = "Install the .NET SDK: https://dot.net/download";
    const auto program = find_program("dotnet");
    if (!program) throw Error(fmt::format("dotnet is not on PATH. {}", advice));
    program_ = *program;
    const Finished listing = run_to_end(command({"--list-sdks"}, {}), query_limit);
    if (listing.exit_code != 0 || trim(listing.output).empty()) {
        throw Error(fmt::format("{} has no SDK. {}", program_.string(), advice));
    }
    // `10.0.100 [/usr/share/dotnet/sdk]`. The program on PATH may be a script that lies elsewhere.
    root_ = fs::path(before(after(listing.output, "["), "\n")).parent_path();
}

CommandLine Sdk::command(std::vector<std::string> arguments, const fs::path& folder) const {
    return {program_, std::move(arguments), folder, variables_};
}

CommandLine Sdk::command_for_tests(std::vector<std::string> arguments, const fs::path& folder) const {
    Variables variables = {{"DOTNET_HOST_PATH", os::program_file(root_ / "dotnet").string()},
                           {"TESTINGPLATFORM_TELEMETRY_OPTOUT", "1"}};
    // By this an executable finds the runtime.
    const std::string root_variable = "DOTNET_ROOT_" + upper_cased(os::architecture);
    if (!environment_if_set(root_variable)) variables[root_variable] = root_.string();
    return {program_, std::move(arguments), folder, std::move(variables)};
}

void Sdk::require_version_for(const fs::path& folder) const {
    const fs::path file = global_json_for(folder);
    if (file.empty() || run_to_end(command({"--version"}, folder), query_limit).exit_code == 0) return;
    throw Error(fmt::format(
        "{}: the .NET SDK that it asks for is not installed. Install that one, or change the file",
        file.string()));
}

CommandLine Sdk::test_runner(const fs::path& folder) const { return command({"vstest"}, folder); }

CommandLine Sdk::msbuild(const fs::path& project, const std::vector<std::string>& switches) const {
    CommandLine line =
        command({"msbuild", project.string(), "-nologo", "-verbosity:quiet", "-nodeReuse:false",
                 "-property:UseSharedCompilation=false", "-property:UseRazorBuildServer=false"},
                project.parent_path());
    line.arguments.insert(line.arguments.end(), switches.begin(), switches.end());
    return line;
}

CommandLine Sdk::usual_msbuild(const fs::path& project, const std::vector<std::string>& switches) const {
    CommandLine line{program_,
                     {"msbuild", project.string(), "-nologo", "-verbosity:quiet"},
                     project.parent_path(),
                     {{"DOTNET_NOLOGO", "1"}, {"MSBUILDTERMINALLOGGER", "off"}}};
    line.arguments.insert(line.arguments.end(), switches.begin(), switches.end());
    return line;
}

void run_build(const CommandLine& command, std::string_view subject, TimeLimit limit,
               Child::Offspring servers) {
    CommandLine quiet = command;
    quiet.arguments.emplace_back("-consoleLoggerParameters:ErrorsOnly");
    const Finished build = run_to_end(quiet, limit, servers);
    if (build.exit_code == 0) return;
    if (!build.exit_code) {
        throw Error(fmt::format("{}: the build did not end {}. See where it stops with dotnet build", subject,
                                within(limit)));
    }
    std::vector<std::string> errors = lines_of(build.output);
    for (std::string& error : errors) error = without_project(error);
    throw Error(fmt::format("{}: the build failed. Fix this first: {}", subject, excerpt(errors)));
}

fs::path isolated_folder(TemporaryFolder& scratch, const fs::path& name) {
    fs::path folder = scratch.make(name);
    for (const char* file : {"Directory.Build.props", "Directory.Build.targets", "Directory.Packages.props"})
        scratch.write(folder / file, "<Project />");
    scratch.write(folder / "Directory.Build.rsp", "\n");
    return folder;
}

std::string msbuild_literal(std::string_view text) {
    std::string literal;
    for (const char next : text) {
        const bool special =
            std::iscntrl(static_cast<unsigned char>(next)) != 0 || contains("%$@';,?*\"<>&", {&next, 1});
        literal += special ? percent_encoded(next) : std::string(1, next);
    }
    return literal;
}

std::string within(TimeLimit limit) {
    return fmt::format("in {:g} s", std::chrono::duration<double>(limit).count());
}

}  // namespace testtape::dotnet
