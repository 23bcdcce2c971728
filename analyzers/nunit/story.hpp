#pragma once

#include <string>
#include <vector>

#include "analyzers/diagnosis.hpp"
#include "replay/nunit/adapter_run.hpp"

namespace testtape::nunit {

std::vector<std::string> headline_of(const AdapterRun& run);

/// A line for each step that the run reached.
std::vector<StoryLine> story_of(const AdapterRun& run);

}  // namespace testtape::nunit
