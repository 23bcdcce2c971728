#pragma once

#include <optional>
#include <span>

#include "live/dotnet/record/workspace.hpp"
#include "live/os/child.hpp"

// A command may start its test runners at any depth, so this program stands in at the two places that they
// all pass: as the `dotnet` on PATH, and as a step that MSBuild takes before its VSTest target.

namespace testtape::dotnet {

/// Lays out the workspace, and gives the command in the form that can be recorded. Throws Error.
CommandLine prepare_for_recording(CommandLine command, const Workspace& workspace, bool with_dumps);

/// The exit code, if this process was started as a stand-in. As `dotnet` it does not return.
std::optional<int> act_as_stand_in(std::span<char*> arguments);

}  // namespace testtape::dotnet
