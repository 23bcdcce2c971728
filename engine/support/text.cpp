#include "engine/support/text.hpp"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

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
