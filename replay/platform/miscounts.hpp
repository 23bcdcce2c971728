#pragma once

#include <span>
#include <vector>

#include "replay/platform/records.hpp"

namespace testtape::platform {

/// Where the totals of a result file contradict its results, beyond the conventions of its writer. `session`
/// has the records of one session, since a file's totals may cover several assemblies. Each test is a
/// phrase such as `it counts 6 tests, and lists 0`, with the line of the totals.
std::vector<Stated> miscounts(std::span<const Record* const> session);

}  // namespace testtape::platform
