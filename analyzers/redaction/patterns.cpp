#include "analyzers/redaction/patterns.hpp"

#include <algorithm>

#include "engine/support/text.hpp"

namespace testtape::redaction {
namespace {

constexpr std::string_view pattern_operators = ".*+?|()[]{}";

/// From the start of `rest` to one of `closers`, if few of `inner` and nothing else lie between.
std::size_t size_up_to(std::string_view rest, std::size_t from, std::string_view inner,
                       std::string_view closers) {
    constexpr std::size_t longest = 8;
    const std::size_t end = rest.substr(0, longest).find_first_not_of(inner, from);
    return end != npos && contains(closers, rest.substr(end, 1)) ? end + 1 : 0;
}

std::size_t syntax_size(std::string_view rest, bool in_class) {
    if (rest.starts_with("\\p{") || rest.starts_with("\\P{")) return size_up_to(rest, 3, "LNPSZludo", "}");
    if (in_class) {
        const std::string_view range = rest.substr(0, 3);
        return range == "a-z" || range == "A-Z" || range == "0-9" ? 3 : 0;
    }
    if (rest.starts_with('{')) return size_up_to(rest, 1, "0123456789,", "}");
    return rest.starts_with("(?") ? size_up_to(rest, 2, "imnsx-", ":)") : 0;
}

}  // namespace

std::vector<PatternPart> parts_of_pattern(std::string_view pattern) {
    std::vector<PatternPart> parts;
    std::size_t done = 0;
    bool in_class = false;
    for (std::size_t at = 0; at < pattern.size();) {
        if (const std::size_t size = syntax_size(pattern.substr(at), in_class); size > 0) {
            parts.push_back({pattern.substr(done, at - done)});
            parts.push_back({pattern.substr(at, size), true});
            done = at += size;
        } else if (pattern[at] == '\\') {
            // A quoted pattern has each backslash twice.
            at = std::min(pattern.find_first_not_of('\\', at), pattern.size()) + 1;
        } else {
            in_class = pattern[at] == '[' || (in_class && pattern[at] != ']');
            ++at;
        }
    }
    parts.push_back({pattern.substr(done)});
    return parts;
}

bool is_open_before(std::string_view pattern, Word word) {
    if (word.begin == 0) return true;
    const bool escaped = word.begin >= 2 && pattern[word.begin - 2] == '\\';
    const char before = pattern[word.begin - 1];
    return escaped ? is_word_byte(before) : pattern_operators.find(before) != npos;
}

bool is_open_after(std::string_view pattern, Word word) {
    if (word.end == pattern.size()) return true;
    if (pattern[word.end] != '\\') return pattern_operators.find(pattern[word.end]) != npos;
    const std::size_t escaped = pattern.find_first_not_of('\\', word.end);
    return escaped != npos && is_word_byte(pattern[escaped]);
}

bool counts_characters(std::string_view pattern) {
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        const std::string_view next = pattern.substr(at + 1, 1);
        const bool repeats = next == "*" || next == "+";
        const char c = pattern[at];
        if (c == '\\') {
            if (next == "d" || next == "w") return true;
            ++at;
        } else if (c == '[' || c == '{' || (c == '.' && !repeats) ||
                   (is_word_byte(c) && (repeats || next == "?"))) {
            return true;
        }
    }
    return false;
}

}  // namespace testtape::redaction
