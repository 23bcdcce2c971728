#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "engine/support/text.hpp"

// Parts of a text. A view is valid for as long as the text is.

namespace testtape {

/// Up to the first `mark`; all of the text if it has none.
inline std::string_view before(std::string_view text, std::string_view mark) {
    return text.substr(0, text.find(mark));
}

/// From the end of the first `mark`; empty if the text has none.
inline std::string_view after(std::string_view text, std::string_view mark) {
    const auto at = text.find(mark);
    return at == npos ? std::string_view() : text.substr(at + mark.size());
}

/// Moves past `start` if it is next.
inline bool skip(std::string_view& text, std::string_view start) {
    if (!text.starts_with(start)) return false;
    text.remove_prefix(start.size());
    return true;
}

/// Moves past a run of these characters, and gives it.
inline std::string_view take_all(std::string_view& text, std::string_view characters) {
    const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
    text.remove_prefix(taken.size());
    return taken;
}

/// Moves past a line, and gives it without its line feed.
inline std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

/// Trimmed, and without the empty ones.
inline std::vector<std::string> lines_of(std::string_view text) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        if (const std::string_view line = trim(take_line(text)); !line.empty()) lines.emplace_back(line);
    }
    return lines;
}

}  // namespace testtape
