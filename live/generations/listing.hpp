#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

// A file that cannot be read gives a std::filesystem::filesystem_error here, since a build may only be
// replacing it.

namespace testtape::generations {

/// A provider's word on the folder that a suite is built into. Both functions take a path inside it.
struct Plan {
    std::filesystem::path folder;
    std::function<bool(const std::filesystem::path&)> is_left_by_runs;  ///< It is neither copied nor hashed.
    std::function<bool(const std::filesystem::path&)> is_code;  ///< A run's changes to it are not kept.
};

/// Changes whenever a file is written.
struct Stamp {
    std::uintmax_t size = 0;
    std::filesystem::file_time_type written;

    static Stamp of(const std::filesystem::path& file);
    bool operator==(const Stamp&) const = default;
};

/// What a folder has, by relative paths.
struct Listing {
    std::map<std::filesystem::path, Stamp> files;
    std::vector<std::filesystem::path> folders;  ///< Each after the one that it is in.
};

/// Leaves out what is ours, and what runs have left. Links are followed, unless they lead back to one of the
/// folders being listed, or above.
Listing listing_of(const Plan& plan);

/// 16 hexadecimal digits, from the places, modes and bytes of these files of the folder.
std::string hash_of(const std::filesystem::path& folder, const std::vector<std::filesystem::path>& files);

/// How the name of each file and folder of ours starts.
inline constexpr std::string_view own_prefix = ".testtape";

}  // namespace testtape::generations
