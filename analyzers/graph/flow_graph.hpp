#pragma once

#include <span>
#include <string>

#include "analyzers/analysis.hpp"

namespace testtape {

/// The execution-flow graph of each run, side by side, in the DOT language. The steps run down the middle,
/// with the findings to their left and the groups of tests to their right.
std::string as_dot(std::span<const Diagnosis> runs);
inline std::string as_dot(const Report& report) { return as_dot(report.runs); }

}  // namespace testtape
