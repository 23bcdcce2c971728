#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "engine/contracts/values.hpp"

namespace testtape::dotnet {

/// origin::assemblies and origin::packages, for the folders of these test assemblies. A row names its test
/// assembly if there are several. What cannot be read is left out.
std::vector<Field> build_facts(std::span<const std::filesystem::path> assemblies);

}  // namespace testtape::dotnet
