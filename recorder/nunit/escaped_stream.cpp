#include "recorder/nunit/escaped_stream.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace testtape::nunit {
namespace {

struct Escape {
    std::string_view text;
    char character;
};

// The most frequent comes first.
constexpr std::array<Escape, 5> escapes = {
    {{"&apos;", '\''}, {"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}}};
constexpr std::size_t longest_escape = 6;

/// `out` has room for all of `text`. Returns the end of what was written.
char* unescape(std::string_view text, char* out) {
    for (;;) {
        const auto plain = std::min(text.find('&'), text.size());
        out += text.copy(out, plain);
        text.remove_prefix(plain);
        if (text.empty()) return out;
        const auto* escape =
            std::ranges::find_if(escapes, [&](const Escape& e) { return text.starts_with(e.text); });
        const bool known = escape != escapes.end();
        *out++ = known ? escape->character : '&';
        text.remove_prefix(known ? escape->text.size() : 1);
    }
}

}  // namespace

std::size_t EscapedStream::read(std::span<char> out) {
    std::string_view text = dump_->ahead(2 * longest_escape).substr(0, out.size());
    if (const auto end = text.find('<'); end != std::string_view::npos) {
        text = text.substr(0, end);
    } else if (text.size() >= 2 * longest_escape) {
        // An escape near the end may go on in the next chunk.
        text = text.substr(0, text.find('&', text.size() - longest_escape));
    }
    return static_cast<std::size_t>(unescape(dump_->take(text.size()), out.data()) - out.data());
}

std::string unescaped(std::string_view content) {
    std::string text(content.size(), '\0');
    text.resize(static_cast<std::size_t>(unescape(content, text.data()) - text.data()));
    return text;
}

}  // namespace testtape::nunit
