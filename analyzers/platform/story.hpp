#pragma once

#include <string>
#include <vector>

#include "analyzers/diagnosis.hpp"
#include "replay/platform/observed_run.hpp"

namespace testtape::platform {

/// The steps of a run of which the adapter left no record.
std::vector<StoryLine> story_of(const ObservedRun& run);

/// The last line of any story: how the platform saw the run end.
StoryLine epilogue_of(const ObservedRun& run);

/// The target framework, the platform and so on, as far as they are known.
std::vector<std::string> headline_of(const ObservedRun& run);

}  // namespace testtape::platform
