#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace testtape::redaction {

/// A run of letters, or one of digits, in a text.
struct Word {
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_ascii_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// Every byte beyond ASCII counts as part of a letter, so that no script is left as it is.
inline bool is_word_byte(char c) {
    return is_digit(c) || is_ascii_letter(c) || static_cast<unsigned char>(c) >= 0x80U;
}

/// The words of a name. What only spells out punctuation or structure is none: `\u001f`, the character after
/// a backslash, `&amp;`, `%2C`, the arity in List`1, and `.dll`. Escaping a name changes none of its words.
std::vector<Word> words_in(std::string_view text);

/// In upper case, with each character at its old place.
std::string folded(std::string_view text);

}  // namespace testtape::redaction
