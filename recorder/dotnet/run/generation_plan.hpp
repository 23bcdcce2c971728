#pragma once

#include <filesystem>

#include "engine/generations/plan.hpp"

namespace testtape::dotnet {

/// The assembly's whole folder, without what runs leave in it. Throws Error.
generations::Plan plan_for(const std::filesystem::path& assembly);

}  // namespace testtape::dotnet
