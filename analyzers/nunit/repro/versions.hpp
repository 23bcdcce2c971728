#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "replay/nunit/repro/sample.hpp"

namespace testtape::nunit {

/// Why a version of a package cannot be used, as the rest of a sentence about it; empty if it can.
using Obstacle = std::function<std::string(std::string_view package, const Version& version)>;

/// Replaces an adapter or a framework that cannot be used by the nearest that can, and under which the model
/// does the same with this sample.
void choose_versions(Sample& sample, const Obstacle& obstacle, Gaps& gaps);

}  // namespace testtape::nunit
