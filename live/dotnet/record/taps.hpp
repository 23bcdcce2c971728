#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "live/dotnet/record/workspace.hpp"
#include "live/os/child.hpp"

// A tap makes a test runner write its log and its dump, on top of whatever the user has asked of it, and
// leaves the notes that tell the recorder where to look. Each function throws Error.

namespace testtape::dotnet {

inline constexpr std::string_view dump_setting = "NUnit.DumpXmlTestResults";

/// One start of the VSTest runner, as the user has asked for it.
struct VstestCall {
    std::vector<std::filesystem::path> assemblies;
    std::string diag;  ///< The value of `--diag`.
    std::filesystem::path settings_file;
    std::string inline_settings;  ///< All of them, in one text.
};

struct VstestAdditions {
    bool log = false;   ///< `--diag`, with the workspace's folder.
    bool dump = false;  ///< The dump setting, after the other inline settings.
};

VstestAdditions tap_vstest(const VstestCall& call, const Workspace& workspace);

/// The variables that tap each application of Microsoft.Testing.Platform below a process.
Variables tap_applications(const Workspace& workspace);

/// The file with the settings that the user's own variables give to such an application; empty for none.
std::filesystem::path inherited_application_settings(const Workspace& workspace);

/// Taps `dotnet test`, `dotnet vstest` or a test application, and returns false for any other command. The
/// runners that MSBuild starts are left to its stand-in.
bool tap_command(CommandLine& command, const Workspace& workspace);

/// Of the builds that `dotnet test` has made; empty if none has one.
std::string first_build_error(const Workspace& workspace);

/// Whether a file beside the user's `--diag` path, or in that folder, is a log and no backup of one.
bool is_log_at(const std::filesystem::path& place, const std::filesystem::path& file);

/// What VSTest renames a log to when it is full.
std::filesystem::path backup_of(const std::filesystem::path& log);

/// The value for `--diag` that the environment stands for; empty if it asks for no log.
std::string inherited_log();

}  // namespace testtape::dotnet
