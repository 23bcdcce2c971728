#pragma once

#include <memory>

#include "analyzers/analysis.hpp"

namespace testtape::reqnroll {

/// Adds the failed steps to the runs of the analyzers before it. Cucumber Messages alone are a run of their
/// own.
std::unique_ptr<Analyzer> make_analyzer();

}  // namespace testtape::reqnroll
