#include "live/orders.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/support/text.hpp"

namespace testtape {
namespace {

constexpr std::size_t longest_opening = std::string_view("##teamcity[").size();
constexpr int past_line_start = 3;

}  // namespace

bool OrderGuard::ends_opening(char next, std::string_view before) {
    if (next == '\n' || next == '\r') {
        colons_ = 0;
    } else if (next == ':' && colons_ < past_line_start) {
        return ++colons_ == 2 && !annotations_;
    } else if (colons_ > 0 || (is_ascii(next) && next > ' ')) {  // Some blanks lie beyond ASCII.
        colons_ = past_line_start;
    }
    if (next == '[') return before.ends_with("##") || ends_ignoring_case(before, "##teamcity");
    // Azure Pipelines warns of the word alone.
    return (next == 'o' || next == 'O') && ends_ignoring_case(before, "##vs");
}

std::string OrderGuard::defused(std::string_view piece) {
    if (tail_.empty()) is_xml_ = piece.starts_with("<?xml");
    std::string text = tail_;
    text.reserve(text.size() + piece.size());
    for (const char next : piece) {
        if (!ends_opening(next, text)) {
            text += next;
        } else {
            text += is_xml_ ? fmt::format("&#{};", int{next}) : fmt::format("\\u{:04x}", int{next});
        }
    }
    const std::size_t written = tail_.size();
    tail_ = text.substr(text.size() - std::min(text.size(), longest_opening));
    return text.erase(0, written);
}

}  // namespace testtape
