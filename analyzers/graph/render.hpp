#pragma once

#include <string>

namespace testtape {

/// Lays out a graph in the DOT language and draws it as `svg`, `png` or `pdf`. Throws Error.
std::string render(const std::string& dot, const std::string& format);

}  // namespace testtape
