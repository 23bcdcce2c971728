#include "engine/support/text.hpp"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cctype>

namespace testtape {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

bool steers_terminal(UChar32 character) {
    return u_iscntrl(character) != 0 && (u_charType(character) != U_FORMAT_CHAR ||
                                         u_hasBinaryProperty(character, UCHAR_BIDI_CONTROL) != 0);
}

}  // namespace

std::string_view trim(std::string_view text) {
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
    return std::ranges::equal(
        a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

bool starts_ignoring_case(std::string_view text, std::string_view start) {
    return equal_ignoring_case(text.substr(0, start.size()), start);
}

bool ends_ignoring_case(std::string_view text, std::string_view end) {
    return text.size() >= end.size() && equal_ignoring_case(text.substr(text.size() - end.size()), end);
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view one) { return equal_ignoring_case(word, one); });
}

std::string_view without_byte_order_mark(std::string_view text) {
    return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::optional<std::string> mended_utf8(std::string_view text) {
    if (std::ranges::all_of(text, is_ascii)) return std::nullopt;
    std::string mended;
    icu::UnicodeString::fromUTF8(text).toUTF8String(mended);
    return mended == text ? std::nullopt : std::optional(std::move(mended));
}

std::string upper_cased(std::string_view text) {
    std::string upper;
    // Without an early exit, the compiler takes many bytes at a time.
    unsigned char bits = 0;
    for (const char c : text) bits |= static_cast<unsigned char>(c);
    if (bits < 0x80) {
        upper = text;
        for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
        return upper;
    }
    const auto decoded = icu::UnicodeString::fromUTF8(text);
    icu::UnicodeString mapped;
    for (std::int32_t i = 0; i < decoded.length(); i = decoded.moveIndex32(i, 1)) {
        const UChar32 character = decoded.char32At(i);
        const UChar32 capital = u_toupper(character);
        // The dotless i and the long s do not become ASCII letters.
        mapped.append(character >= 0x80 && capital < 0x80 ? character : capital);
    }
    return mapped.toUTF8String(upper);
}

std::size_t blank_at_start(std::string_view text) {
    if (text.empty()) return 0;
    const UChar32 first =
        is_ascii(text.front()) ? text.front() : icu::UnicodeString::fromUTF8(text.substr(0, 4)).char32At(0);
    return u_isUWhiteSpace(first) != 0 ? static_cast<std::size_t>(U8_LENGTH(first)) : 0;
}

std::string replaced(std::string_view text, std::string_view old_part, std::string_view new_part) {
    std::string result;
    for (auto at = text.find(old_part); at != std::string_view::npos; at = text.find(old_part)) {
        result.append(text.substr(0, at)).append(new_part);
        text.remove_prefix(at + old_part.size());
    }
    return result.append(text);
}

std::string_view file_name(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

std::string grouped(std::size_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::string counted(std::size_t number, std::string_view one, std::string_view many) {
    if (number == 1) return fmt::format("1 {}", one);
    return many.empty() ? fmt::format("{} {}s", grouped(number), one)
                        : fmt::format("{} {}", grouped(number), many);
}

std::string printable(std::string_view text) {
    if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
    const auto decoded = icu::UnicodeString::fromUTF8(text);
    std::string shown;
    for (std::int32_t i = 0; i < decoded.length(); i = decoded.moveIndex32(i, 1)) {
        const UChar32 character = decoded.char32At(i);
        if (character == '\n') {
            shown += "\\n";
        } else if (steers_terminal(character) ||
                   u_hasBinaryProperty(character, UCHAR_NONCHARACTER_CODE_POINT) != 0) {
            shown += fmt::format("\\u{:04x}", character);
        } else {
            icu::UnicodeString(character).toUTF8String(shown);
        }
    }
    return shown;
}

std::string shell_quoted(std::string_view text) {
    const auto is_plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || contains("_-+=.,/:@%", std::string(1, static_cast<char>(c)));
    };
    if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
    return fmt::format("'{}'", replaced(text, "'", R"('\'')"));
}

std::size_t length_in_characters(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

std::string shortened(std::string_view text, std::size_t characters) {
    std::size_t seen = 0;
    std::size_t last = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (!starts_character(text[i])) continue;
        if (++seen > characters) return fmt::format("{}…", text.substr(0, last));
        last = i;
    }
    return std::string(text);
}

}  // namespace testtape
