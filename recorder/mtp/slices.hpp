#pragma once

#include <string_view>

#include "engine/support/slices.hpp"

// For cutting the platform's unescaped text.

namespace testtape::mtp {

inline std::string_view between(std::string_view text, std::string_view start, std::string_view end) {
    return before(after(text, start), end);
}

inline std::string_view without_suffix(std::string_view text, std::string_view suffix) {
    return text.ends_with(suffix) ? text.substr(0, text.size() - suffix.size()) : text;
}

}  // namespace testtape::mtp
