#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "engine/support/text.hpp"

// Steps along a line. One that fails leaves the text as it was.

namespace testtape::console {

inline constexpr std::string_view digits = "0123456789";

inline bool skip(std::string_view& text, std::string_view start) {
    if (!text.starts_with(start)) return false;
    text.remove_prefix(start.size());
    return true;
}

inline bool skip_any(std::string_view& text, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return skip(text, start); });
}

inline bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
    return skip_any(text, starts);
}

inline std::string_view take_all(std::string_view& text, std::string_view characters) {
    const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
    text.remove_prefix(taken.size());
    return taken;
}

/// Empty if the mark is not there.
inline std::string_view after(std::string_view text, std::string_view mark) {
    const auto at = text.find(mark);
    return at == npos ? std::string_view() : text.substr(at + mark.size());
}

/// All if the mark is not there.
inline std::string_view before(std::string_view text, std::string_view mark) {
    return text.substr(0, text.find(mark));
}

inline bool starts_with_digit(std::string_view text) { return text.find_first_of(digits) == 0; }

inline bool is_assembly(std::string_view path) {
    const std::string_view ending = path.substr(std::max<std::size_t>(path.size(), 4) - 4);
    return path.size() > 4 && (equal_ignoring_case(ending, ".dll") || equal_ignoring_case(ending, ".exe"));
}

}  // namespace testtape::console
