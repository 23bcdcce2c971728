#include "recorder/nunit/escaped_stream.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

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

/// What the `&` at the start of `text` stands for.
Escape escape_at(std::string_view text) {
    if (begins(text, "&apos;")) return {"&apos;", '\''};  // Nine in ten.
    const auto* escape = std::ranges::find_if(escapes, [&](const Escape& e) { return begins(text, e.text); });
    return escape != escapes.end() ? *escape : Escape{"&", '&'};
}

#ifdef __SSE2__
/// A bit for each `&` among the first 16 bytes, which it has.
std::uint32_t ampersands_at(std::string_view text) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text.data()));
    return static_cast<std::uint32_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('&'))));
}

/// Moves past all but the end of `text`, at twice the speed of copy_plain. Every copy is of a whole window,
/// and the next overwrites its excess.
char* unescape_windows(std::string_view& text, char* out) {
    constexpr std::size_t window = 32;
    while (text.size() >= (2 * window) + longest_escape) {
        std::size_t done = 0;
        const auto copy_up_to = [&](std::size_t at) {
            std::memcpy(out, text.data() + done, window);
            out += at - std::exchange(done, at);
        };
        std::uint32_t bits = ampersands_at(text) | (ampersands_at(text.substr(16)) << 16U);
        for (; bits != 0; bits &= bits - 1) {
            copy_up_to(static_cast<std::size_t>(std::countr_zero(bits)));
            const Escape escape = escape_at({text.data() + done, longest_escape});
            *out++ = escape.character;
            done += escape.text.size();
        }
        if (done < window) copy_up_to(window);
        text.remove_prefix(done);
    }
    return out;
}
#endif

/// Returns the end of what was written.
[[gnu::flatten]] char* unescape(std::string_view text, char* out) {
#ifdef __SSE2__
    out = unescape_windows(text, out);
#endif
    for (;;) {
        const std::size_t plain = copy_plain(text, out);
        out += plain;
        text.remove_prefix(plain);
        if (text.empty()) return out;
        const Escape escape = escape_at(text);
        *out++ = escape.character;
        text.remove_prefix(escape.text.size());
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
