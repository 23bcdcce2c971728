#pragma once

#include "analyzers/analysis.hpp"

namespace testtape::impact {

/// Adds to the story of a test the change for which it was chosen, and those that it has met since it last
/// passed. It comes after the analyzers of the runs.
Analyzer make_analyzer();

}  // namespace testtape::impact
