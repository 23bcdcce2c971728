#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "live/impact/units.hpp"

// The files and folders that tests read, as units.

namespace testtape::impact {

/// Below `folder`, by their paths from it, in order. It passes over hidden folders and those of builds.
std::vector<std::string> files_below(const std::filesystem::path& folder);

/// The file's present state. Where it names `root`, that counts for nothing.
std::uint64_t hash_of_file(const std::filesystem::path& file, const std::filesystem::path& root);

/// Gives `units` a unit of the trait read_file, which another build had, as it is now.
void add_again(const Unit& file, const std::filesystem::path& root, Units& units);

/// For a path that a host has read since `began`. Nothing for a file of ours, and for a temporary one.
std::optional<UnitId> unit_of_file(const std::filesystem::path& path, const std::filesystem::path& root,
                                   std::filesystem::file_time_type began, Units& units);

}  // namespace testtape::impact
