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

    // Under VSTest:
    std::filesystem::path runner;      ///< The SDK's vstest.console.dll, if the project has said.
    std::vector<std::string> loggers;  ///< As for --logger.
    std::vector<std::filesystem::path> extension_folders;
    /// A property of the project, such as CollectCoverage, on which only MSBuild's own run of the tests acts.
    std::string msbuild_feature;
    std::vector<std::string> test_command;  ///< The arguments of `dotnet` for that run.

    // Under Microsoft.Testing.Platform:
    std::filesystem::path executable;  ///< Empty if `dotnet` starts the assembly.
    std::filesystem::path working_folder;
    ApplicationOptions options;  ///< But for --settings and --filter.
};

/// Reads the project's properties, its launch settings and global.json. Throws Error.
Launch launch_of(const TestAssembly& assembly, const DiscoverOptions& options);

/// Whether `dotnet test` passes over the project, though it has a framework's packages.
bool is_passed_over(const TestAssembly& assembly);

}  // namespace testtape::dotnet
