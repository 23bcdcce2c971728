#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// Where the files of a Reqnroll project lie.

#include "recorder/input/lines.hpp"

namespace testtape::reqnroll {

/// By its name alone.
bool is_feature_file(const std::filesystem::path& path);

/// In order of path, without the copies in build folders and hidden ones.
std::vector<std::filesystem::path> features_in(const std::filesystem::path& folder);

/// The C# projects in the nearest folder above the file that has any.
std::vector<std::filesystem::path> projects_above(const std::filesystem::path& file);

/// Beside the feature; or else the newest below its project's `obj`. Nothing before the first build.
std::optional<std::filesystem::path> generated_code_of(const std::filesystem::path& feature);

/// What a tape keeps of a feature: itself, and its generated code if that is beside it.
std::vector<std::string> files_to_keep(const std::filesystem::path& feature);

/// The features that an assembly's project has built; none if the assembly does not use Reqnroll.
std::vector<std::filesystem::path> features_behind(const std::filesystem::path& assembly);

}  // namespace testtape::reqnroll
