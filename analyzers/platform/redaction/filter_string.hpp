#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "analyzers/redaction/masks.hpp"

namespace testtape::platform {

/// How a clause holds its value against a test.
enum class Comparison : std::uint8_t { whole, substring, pattern };

/// Whether a framework or the platform gave a property this name, and not a user.
bool is_standard_property(std::string_view name);

std::string masked_property(std::string_view name, redaction::Masks& masks);

/// The value of a property, in a test or in a clause.
std::string masked_value(std::string_view property, std::string_view value, Comparison comparison,
                         redaction::Masks& masks);

/// Renames in a filter of `dotnet test`. Its operators, blanks and escapes stay, so one that cannot be parsed
/// fails as it did.
std::string masked_filter_string(std::string_view filter, redaction::Masks& masks);

}  // namespace testtape::platform
