#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

// What the parsers of filter languages share.

namespace testtape {

/// Bytes of a filter's text.
struct TextRange {
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
    bool operator==(const TextRange&) const = default;
};

/// The real parser fails on this text. That is a prediction, and no failure of ours.
class SyntaxError : public std::runtime_error {
public:
    SyntaxError(const std::string& what, TextRange at, bool loops = false)
        : std::runtime_error(what), where(at), hangs(loops) {}

    TextRange where;
    bool hangs;  ///< It never returns, where the others throw.
};

/// What the real thing would do cannot be told. The message says what would settle it.
class Unpredictable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Filters are walked by recursion, so one whose brackets nest deeper than this is refused.
inline constexpr std::size_t filter_depth_limit = 100;

/// Throws Error if `depth` is above the limit.
void check_filter_depth(std::size_t depth);

/// The range without Unicode white space at its ends.
TextRange trimmed(std::string_view text, TextRange range);

}  // namespace testtape
