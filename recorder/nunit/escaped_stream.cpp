#include "recorder/nunit/escaped_stream.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace testtape::nunit {
namespace {

struct Escape {
    std::string_view text;
    char character;
};

constexpr std::array<Escape, 4> escapes = {{{"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}}};
constexpr std::size_t longest_escape = 6;

/// Copies up to the first `&`, and returns how much that was. Escapes are some ten bytes apart, too close for
/// memchr to pay, so it looks at eight bytes as one number. `out` has room for all of `text`.
std::size_t copy_plain(std::string_view text, char* out) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    std::size_t size = 0;
    for (std::uint64_t word = 0;
         std::endian::native == std::endian::little && size + sizeof word <= text.size();
         size += sizeof word) {
        std::memcpy(&word, &text[size], sizeof word);
        std::memcpy(out + size, &word, sizeof word);
        word ^= ones * '&';
        if (const std::uint64_t zeros = (word - ones) & ~word & (ones << 7U); zeros != 0) {
            return size + (static_cast<std::size_t>(std::countr_zero(zeros)) / 8);
        }
    }
    for (; size < text.size() && text[size] != '&'; ++size) out[size] = text[size];
    return size;
}

/// Returns the end of what was written.
char* unescape(std::string_view text, char* out) {
    for (;;) {
        const std::size_t plain = copy_plain(text, out);
        out += plain;
        text.remove_prefix(plain);
        if (text.empty()) return out;
        // Nine in ten are this one.
        if (text.size() >= longest_escape && std::memcmp(text.data(), "&apos;", longest_escape) == 0) {
            *out++ = '\'';
            text.remove_prefix(longest_escape);
            continue;
        }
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
