#pragma once

#include <string_view>

// For cutting the platform's unescaped text.

namespace testtape::mtp {

/// Up to the first `end`; all of the text if it has none.
inline std::string_view before(std::string_view text, std::string_view end) {
    return text.substr(0, text.find(end));
}

/// From the end of the first `start`; empty if the text has none.
inline std::string_view after(std::string_view text, std::string_view start) {
    const auto at = text.find(start);
    return at == std::string_view::npos ? std::string_view() : text.substr(at + start.size());
}

inline std::string_view between(std::string_view text, std::string_view start, std::string_view end) {
    return before(after(text, start), end);
}

inline std::string_view without_suffix(std::string_view text, std::string_view suffix) {
    return text.ends_with(suffix) ? text.substr(0, text.size() - suffix.size()) : text;
}

}  // namespace testtape::mtp
