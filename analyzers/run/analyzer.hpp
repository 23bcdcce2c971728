#pragma once

#include <memory>

#include "analyzers/analysis.hpp"
#include "engine/store/store.hpp"

namespace testtape::run {

/// For the runs that testtape makes or follows itself.
Analyzer make_analyzer();

}  // namespace testtape::run
