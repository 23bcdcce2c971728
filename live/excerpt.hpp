#pragma once

#include <span>
#include <string>

#include "engine/support/slices.hpp"

// For the text that other programs write.

namespace testtape {

/// The first few distinct messages of another program, without their stack traces, on one line for an Error.
std::string excerpt(std::span<const std::string> messages);

}  // namespace testtape
