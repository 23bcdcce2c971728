#pragma once

#include <string>
#include <string_view>
#include <vector>

// What may stay as it is: words from a closed list, and texts whose shape has no room for a secret.

namespace testtape::redaction {

/// Stands where a text was, and its presence alone means something.
inline constexpr std::string_view removed = "(removed)";

/// Whether `word` is in the list, in any letter case. The list has a blank between its words.
bool is_listed(std::string_view word, std::string_view list);

/// An empty list has one empty part.
std::vector<std::string_view> parts_of(std::string_view list, char separator);

bool is_boolean(std::string_view text);

/// `-1`, `0.067`, `2/3`.
bool is_number(std::string_view text);

/// `2026-03-01 09:15:02Z`, `2026-03-01T09:15:02.545`.
bool is_time(std::string_view text);

/// The numbers that a version starts with: `18.7.0` of `18.7.0-ourbranch`.
std::string_view version_in(std::string_view text);

/// `net8.0`, `net48`, `netcoreapp3.1`, `net8.0-windows10.0.19041.0`.
bool is_target_framework(std::string_view text);

/// Those of `phrases`, which `|` parts, that occur in `text`, each with a blank before it.
std::string phrases_in(std::string_view text, std::string_view phrases);

}  // namespace testtape::redaction
