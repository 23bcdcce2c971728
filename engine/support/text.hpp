#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace testtape {

inline constexpr auto npos = std::string_view::npos;
inline constexpr std::string_view blanks = " \t\r\n";

std::string_view trim(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

inline bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80U; }

/// These four ignore the case of ASCII letters.
bool equal_ignoring_case(std::string_view a, std::string_view b);
bool starts_ignoring_case(std::string_view text, std::string_view start);
bool ends_ignoring_case(std::string_view text, std::string_view end);
bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);

/// For UTF-8 that has not come through a TextStream.
std::string_view without_byte_order_mark(std::string_view text);

/// With U+FFFD for the bytes that are not UTF-8; nothing if all are.
std::optional<std::string> mended_utf8(std::string_view text);

/// Each character in its upper case, one for one, which is how .NET ignores case.
std::string upper_cased(std::string_view text);

/// The bytes of the Unicode white space character that `text` starts with; 0 if it starts with none.
std::size_t blank_at_start(std::string_view text);

std::string replaced(std::string_view text, std::string_view old_part, std::string_view new_part);

/// Nothing unless the whole text is a decimal integer.
inline std::optional<std::int64_t> parse_integer(std::string_view text) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return value;
}

/// The last part of a path from any system.
std::string_view file_name(std::string_view path);

/// "2,450".
std::string grouped(std::size_t number);

/// "1 test", "2,450 tests". The plural is the singular and an s, unless it is given.
std::string counted(std::size_t number, std::string_view one, std::string_view many = {});

/// Valid UTF-8 on one line that cannot steer a terminal: control characters are shown as escapes.
std::string printable(std::string_view text);

/// As one word for a POSIX shell.
std::string shell_quoted(std::string_view text);

/// The characters in UTF-8 text.
std::size_t length_in_characters(std::string_view text);

/// The text, or its first `characters` with an ellipsis as the last of them.
std::string shortened(std::string_view text, std::size_t characters);

struct TextHash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};

/// Owns its keys and is searched without making one.
template <class T>
using TextMap = std::unordered_map<std::string, T, TextHash, std::equal_to<>>;

}  // namespace testtape
