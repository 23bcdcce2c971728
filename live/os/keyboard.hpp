#pragma once

#include <optional>
#include <string>

#include "live/os/deadline.hpp"

namespace testtape {

/// Waits for a key, which needs no Enter and is not shown. Without input, or in the background of a terminal,
/// it only waits. The terminal is as it was when it returns, and when a signal ends the program.
std::optional<char> key_within(TimeLimit limit);

/// Waits for a line of standard input, and gives it without its end.
std::string typed_line();

}  // namespace testtape
