#pragma once

#include <filesystem>
#include <string>

namespace testtape::dotnet {

/// What `dotnet --version` would print in the current folder, without the cost of starting it. Empty if that
/// would fail.
std::string sdk_version(const std::filesystem::path& dotnet);

}  // namespace testtape::dotnet
