#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/event.hpp"
#include "live/os/deadline.hpp"

namespace testtape::dotnet {

/// Takes one line for the user. It may be empty.
using Listener = std::function<void(std::string_view line)>;

struct DiscoverOptions {
    std::string configuration;    ///< Empty for the project's default.
    std::string framework;        ///< A target framework such as net8.0; empty for all.
    bool no_build = false;        ///< Use what the user's own build has made.
    bool in_usual_place = false;  ///< Build as `dotnet build` does, and not in a temporary folder.
    bool no_restore = false;
    /// The user's own for MSBuild, such as `-p:Name=Value`. A path in one starts from the current folder.
    std::vector<std::string> switches;
    /// Of MSBuild's log, which then goes to `warning`. Empty for no log.
    std::string verbosity;
    /// Ask an assembly on Microsoft.Testing.Platform even if VSTest would do.
    bool testing_platform = false;
    /// Add the tests that the code declares. An assembly in which none is discovered then has an empty list.
    bool with_declared = false;
    /// Empty for the project's RunSettingsFilePath. Only that one is given to the sink.
    std::filesystem::path settings_file;
    std::vector<Field> settings;  ///< `Section.Key` values, laid over the file.
    Listener progress;            ///< What is being done now.
    Listener warning;             ///< What the platform or an adapter found wrong, short of failure.
    /// Where a build in its usual place is noted, so that the next can be skipped or shortened. May be empty.
    std::filesystem::path state;
    bool keeps_server = false;  ///< MSBuild itself stays in memory for the next build.
    /// Optional. It is told the folders of the projects and the user's other inputs, also if the build fails.
    std::function<void(const std::set<std::string>&)> on_inputs;
    TimeLimit build_limit = std::chrono::minutes(30);
    TimeLimit discovery_limit = std::chrono::minutes(5);  ///< For each assembly.
};

/// By its name alone: a project, a solution or an assembly.
bool is_target(const std::filesystem::path& path);

/// Gives the sink the tests of each test assembly of the target: an NUnit discovery dump's session, or for
/// another framework a session of VSTest's or Microsoft.Testing.Platform's test cases. It runs no test,
/// ignores the settings that select tests, and changes no file of the user's. Throws Error, with what to do,
/// also if there is no test at all.
void discover(const std::filesystem::path& target, const DiscoverOptions& options, EventSink& sink);

}  // namespace testtape::dotnet
