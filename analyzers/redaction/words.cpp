#include "analyzers/redaction/words.hpp"

#include <algorithm>
#include <charconv>

#include "engine/support/text.hpp"

namespace testtape::redaction {
namespace {

bool codes_punctuation(std::string_view digits, int base) {
    unsigned code = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), code, base);
    return error == std::errc() && end == digits.data() + digits.size() && code < 0x80U &&
           !is_word_byte(static_cast<char>(code));
}

std::size_t entity_size(std::string_view before, std::string_view rest) {
    constexpr std::size_t longest = 5;
    const std::size_t size = rest.substr(0, longest).find(';');
    if (size == npos) return 0;
    const std::string_view name = rest.substr(0, size);
    if (before.ends_with("&#") || before.ends_with("amp;#")) {
        const bool hex = name.starts_with('x');
        return codes_punctuation(name.substr(hex ? 1 : 0), hex ? 16 : 10) ? size : 0;
    }
    const bool named = name == "amp" || name == "lt" || name == "gt" || name == "quot" || name == "apos";
    return named && (before.ends_with('&') || before.ends_with("amp;")) ? size : 0;
}

/// The letters and digits at the start of `rest` that are notation.
std::size_t notation_size(std::string_view before, std::string_view rest) {
    const auto ends_at = [&](std::size_t size) { return rest.size() <= size || !is_word_byte(rest[size]); };
    switch (before.empty() ? ' ' : before.back()) {
        case '\\':
            if (rest.size() >= 5 && rest[0] == 'u' && codes_punctuation(rest.substr(1, 4), 16)) return 5;
            return is_ascii(rest[0]) ? 1 : 0;
        case '`': return is_digit(rest[0]) && (rest.size() == 1 || !is_digit(rest[1])) ? 1 : 0;
        case '%': return rest.size() >= 2 && codes_punctuation(rest.substr(0, 2), 16) ? 2 : 0;
        case '.': {
            const std::string_view ending = rest.substr(0, 3);
            const bool known = equal_ignoring_case(ending, "dll") || equal_ignoring_case(ending, "exe");
            return known && ends_at(3) ? 3 : 0;
        }
        case '&':
        case '#':
        case ';': return entity_size(before, rest);
        default: return 0;
    }
}

std::size_t wide_blank_size(std::string_view rest) { return is_ascii(rest[0]) ? 0 : blank_at_start(rest); }

}  // namespace

std::vector<Word> words_in(std::string_view text) {
    std::vector<Word> words;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest = text.substr(at);
        const std::size_t passed =
            is_word_byte(rest[0]) ? std::max(wide_blank_size(rest), notation_size(text.substr(0, at), rest))
                                  : 1;
        if (passed > 0) {
            at += passed;
            continue;
        }
        const std::size_t begin = at;
        while (at < text.size() && is_word_byte(text[at]) && is_digit(text[at]) == is_digit(rest[0]) &&
               wide_blank_size(text.substr(at)) == 0)
            ++at;
        words.push_back({begin, at});
    }
    return words;
}

std::string folded(std::string_view text) {
    if (std::ranges::all_of(text, is_ascii)) return upper_cased(text);
    std::string upper;
    while (!text.empty()) {
        std::size_t size = 1;
        while (size < text.size() && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) ++size;
        const std::string capital = upper_cased(text.substr(0, size));
        upper += capital.size() == size ? std::string_view(capital) : text.substr(0, size);
        text.remove_prefix(size);
    }
    return upper;
}

}  // namespace testtape::redaction
