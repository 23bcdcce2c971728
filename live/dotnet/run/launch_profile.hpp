#pragma once

#include <filesystem>
#include <string>

#include "live/os/child.hpp"

namespace testtape::dotnet {

/// What `dotnet test` takes from a project's launch settings for a test application.
struct LaunchProfile {
    std::string arguments;
    Variables variables;
};

/// That of the first profile that starts the project; empty if there is none. `folder` has
/// launchSettings.json, and starts from the project's. Throws Error.
LaunchProfile launch_profile_of(const std::filesystem::path& project, const std::filesystem::path& folder);

}  // namespace testtape::dotnet
