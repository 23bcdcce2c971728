#pragma once

#include <filesystem>
#include <string>

// The bytes of a whole file. Evidence, which may be large and in any encoding, is read as a stream instead.

namespace testtape {

/// Throws Error, naming the file, if it cannot be read.
std::string contents_of(const std::filesystem::path& file);

/// Empty unless it is an ordinary file that can be read.
std::string contents_if_any(const std::filesystem::path& file);

}  // namespace testtape
