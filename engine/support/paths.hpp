#pragma once

#include <filesystem>
#include <optional>

namespace testtape {

/// The rest of a path after a folder that it lies in, by their texts alone. On a drive, letter case is
/// ignored.
std::optional<std::filesystem::path> path_within(const std::filesystem::path& path,
                                                 const std::filesystem::path& folder);

/// A folder lies in itself.
inline bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder) {
    return path_within(path, folder).has_value();
}

}  // namespace testtape
