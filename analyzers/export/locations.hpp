#pragma once

#include <vector>

#include "analyzers/export/rows.hpp"

namespace testtape::exports {

/// Where to look for the reason of a failure, the likeliest first: the step that stopped, the frames of the
/// stack from the innermost, and the test's declaration.
std::vector<Location> locations_of(const Row& row, const Attempt& attempt);

}  // namespace testtape::exports
