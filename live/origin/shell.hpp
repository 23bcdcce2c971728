#pragma once

#include <optional>

#include "engine/contracts/values.hpp"

namespace testtape::origin {

/// Has commands quoted for the shell that TESTTAPE_SHELL names, or else for the one that has started us.
/// Output that `travels`, such as JSON, is the same on every machine, and so follows the evidence. Throws
/// Error.
void pick_shell(bool travels);

/// origin::shell.
std::optional<Field> fact_of_shell();

}  // namespace testtape::origin
