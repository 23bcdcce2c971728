#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "engine/generations/plan.hpp"

// Private to the store. A file that cannot be read gives a std::filesystem::filesystem_error here, since a
// build may only be replacing it.

namespace testtape::generations {

inline constexpr std::size_t name_length = 16;

/// The hash of a text, in name_length hexadecimal digits.
std::string name_for(std::string_view text);

/// Reads each file of the plan. Throws Error if the plan is at fault.
Manifest manifest_of(const Plan& plan);

/// The stored form. It is compared and never parsed.
std::string text_of(const Manifest& manifest);

/// Whether each listed file is in the folder, unchanged.
bool has_files(const std::filesystem::path& folder, const Manifest& manifest);

/// Removes from the folder whatever is not listed.
void sweep(const std::filesystem::path& folder, const Manifest& manifest);

}  // namespace testtape::generations
