#pragma once

#include <filesystem>

#include "live/generations/listing.hpp"

namespace testtape::dotnet {

/// For the folder that an assembly is built into.
generations::Plan plan_for(const std::filesystem::path& assembly);

}  // namespace testtape::dotnet
