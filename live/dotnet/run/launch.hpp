#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "live/dotnet/projects.hpp"
#include "live/dotnet/run/application_options.hpp"

namespace testtape::dotnet {

/// How `dotnet test` would start the tests of one assembly. The paths are those of the user's own build.
struct Launch {
    std::filesystem::path assembly;
    std::filesystem::path project;      ///< Empty for an assembly that was named by itself.
    std::filesystem::path user_folder;  ///< Where a runner starts, and a global.json picks its SDK.
    bool testing_platform = false;
    std::filesystem::path settings_file;
    std::vector<Field> settings;        ///< On top of the file's. An empty value removes one.
    std::optional<std::string> filter;  ///< The project's. One from the command line takes its place.
    Variables variables;
    std::string queue;  ///< As in run::Suite.
    std::string target_framework;
    std::filesystem::path results_folder;
    std::filesystem::path trx;  ///< Where the command line asks for such a file; empty if it does not.
    /// A property or an option that acts only where MSBuild or the application runs all tests by itself, as
    /// CollectCoverage and --hangdump do.
    std::string whole_only;

    // Under VSTest:
    std::filesystem::path runner;             ///< The SDK's vstest.console.dll, if the project has said.
    std::vector<std::string> loggers;         ///< As for --logger.
    std::vector<std::string> collectors;      ///< As for --collect.
    std::optional<std::vector<Field>> blame;  ///< The configuration of that collector, if it is on.
    std::filesystem::path diag;
    std::vector<std::filesystem::path> extension_folders;
    std::vector<std::string> test_command;  ///< The arguments of `dotnet` for a run by MSBuild.

    // Under Microsoft.Testing.Platform:
    std::filesystem::path executable;  ///< Empty if `dotnet` starts the assembly.
    std::filesystem::path working_folder;
    ApplicationOptions options;  ///< But for --settings and --filter.
};

bool runs_as_application(const TestAssembly& assembly, const DiscoverOptions& options);

/// Reads the project's properties, its launch settings and global.json. An application gets `words` too.
/// Throws Error.
Launch launch_of(const TestAssembly& assembly, const DiscoverOptions& options,
                 const std::vector<std::string>& words);

/// Whether `dotnet test` passes over the project, though it has a framework's packages.
bool is_passed_over(const TestAssembly& assembly);

}  // namespace testtape::dotnet
