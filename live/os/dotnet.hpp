#pragma once

#include <string>
#include <string_view>
#include <vector>

// How .NET is installed on this system.

namespace testtape::os {

/// The file name of the library with which `dotnet` picks an SDK.
std::string_view dotnet_resolver();

/// The architectures for which an installer has left .NET, and `windows` where the .NET Framework runs.
std::vector<std::string> dotnet_hosts();

}  // namespace testtape::os
