#pragma once

#include <memory>

#include "analyzers/analysis.hpp"

namespace testtape::reqnroll {

/// Adds the failed steps to the runs of the analyzers before it. Cucumber Messages are a run of their own,
/// unless another run has their scenarios.
Analyzer make_analyzer();

}  // namespace testtape::reqnroll
