#pragma once

#include <span>
#include <vector>

#include "replay/platform/witness.hpp"

namespace testtape::platform {

/// Where the totals of a result file contradict its results, beyond the conventions of its writer. `session`
/// has the witnesses of one session, since a file's totals may cover several assemblies. Each entry is a
/// phrase such as `it counts 6 tests, and lists 0`, with the line of the totals.
std::vector<Stated> miscounts(std::span<const Witness* const> session);

}  // namespace testtape::platform
