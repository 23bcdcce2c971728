#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

// How a value looks after it has passed through XML, JSON, a URL, a shell or the literal of a language, or
// through several of them.

namespace testtape::secrets {

/// An ASCII letter, a digit or an underscore, which no notation escapes.
inline bool is_plain(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

/// What the escape of any other character starts with.
inline constexpr std::string_view escape_leads = "\\&%+";

/// Where `value` ends, if `text` spells it from `at`.
std::optional<std::size_t> end_of_spelling(std::string_view text, std::size_t at, std::string_view value);

/// Whether what starts at `at` is not the rest of a word, of a dotted name or of a path.
bool starts_token(std::string_view text, std::size_t at);

/// Whether none of these goes on at `at`.
bool ends_token(std::string_view text, std::size_t at);

}  // namespace testtape::secrets
