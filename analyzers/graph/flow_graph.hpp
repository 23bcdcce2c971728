#pragma once

#include <span>
#include <string>

#include "analyzers/diagnosis.hpp"

namespace testtape {

/// The execution-flow graph of each run, side by side, in the DOT language. The steps run down the middle,
/// with the findings to their left and the groups of tests to their right.
std::string as_dot(std::span<const Diagnosis> runs);

}  // namespace testtape
