#pragma once

#include <span>
#include <vector>

#include "replay/platform/records.hpp"

namespace testtape::platform {

/// miscounts() for a JUnit file, each of whose suites has totals of its own.
std::vector<Stated> junit_miscounts(std::span<const Record* const> session);

}  // namespace testtape::platform
