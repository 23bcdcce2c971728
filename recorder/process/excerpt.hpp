#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// For the text that other programs write.

namespace testtape {

/// Trimmed, and without the empty ones.
std::vector<std::string> lines_of(std::string_view text);

/// The first few distinct messages of another program, without their stack traces, on one line for an Error.
std::string excerpt(std::span<const std::string> messages);

}  // namespace testtape
