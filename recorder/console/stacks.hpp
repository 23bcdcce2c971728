#pragma once

#include <span>
#include <string>

#include "recorder/console/entry.hpp"

namespace testtape::console {

/// Moves the first stack trace out of what stands below a result. Empty if there is none.
std::string take_stack(std::string& output);

/// The stack trace under a heading of its own, if the entries that follow a result start with that.
std::string stack_at(std::span<const Entry> following);

}  // namespace testtape::console
