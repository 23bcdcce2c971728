#pragma once

#include <filesystem>

namespace testtape::cli {

/// For a file that only --force replaces. Throws Error if it exists. A device or a pipe is not replaced.
void require_new(const std::filesystem::path& output);

/// Throws Error if both name one file.
void require_apart(const std::filesystem::path& output, const std::filesystem::path& input);

}  // namespace testtape::cli
