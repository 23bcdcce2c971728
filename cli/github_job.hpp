#pragma once

#include "analyzers/export/writers.hpp"

namespace testtape::cli {

/// Writes the annotations, with files relative to $GITHUB_WORKSPACE or else the current folder, and appends
/// the summary to $GITHUB_STEP_SUMMARY. Throws Error.
void write_for_github(const exports::Results& results, const Write& write);

}  // namespace testtape::cli
