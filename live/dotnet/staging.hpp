#pragma once

#include <filesystem>

namespace testtape::dotnet {

/// Copies the assembly's folder into `folder`, but not the files of earlier runs. Gives the copy's path.
std::filesystem::path stage(const std::filesystem::path& assembly, const std::filesystem::path& folder);

}  // namespace testtape::dotnet
