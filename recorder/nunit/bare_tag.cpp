#include "recorder/nunit/bare_tag.hpp"

#include <array>
#include <cstring>

#include "engine/support/text.hpp"

namespace testtape::nunit {
namespace {

constexpr auto letters = [] {
    std::array<bool, 256> table{};
    for (unsigned char c = 'a'; c <= 'z'; ++c) table.at(c) = table.at(c - 'a' + 'A') = true;
    return table;
}();

/// Letters, and hyphens after the first. Something else must follow in the text.
std::string_view take_name(const char*& at) {
    const char* const start = at;
    while (letters.at(static_cast<unsigned char>(*at)) || (*at == '-' && at != start)) ++at;
    return {start, at};
}

}  // namespace

[[gnu::flatten]] bool BareTag::read(std::string_view text) {
    if (!text.starts_with('<') || !text.ends_with(" />") || text.find('&') != npos || text.find('\0') != npos)
        return false;
    const char* at = &text[1];
    const char* const end = &text[text.size() - 3];  // The blank there stops every name.
    name_ = take_name(at);
    attributes_.clear();
    while (at != end) {
        if (*at++ != ' ') return false;
        const std::string_view name = take_name(at);
        if (name.empty() || at[0] != '=' || at[1] != '\'') return false;
        const char* const value = at + 2;
        at = static_cast<const char*>(std::memchr(value, '\'', static_cast<std::size_t>(end - value)));
        if (at == nullptr) return false;
        attributes_.push_back({name, {value, at++}});
    }
    return !name_.empty();
}

}  // namespace testtape::nunit
