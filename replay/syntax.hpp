#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

// What the parsers of filter languages share.

#include "engine/contracts/error.hpp"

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
class Unpredictable : public Error {
public:
    using Error::Error;
};

/// A filter that is beyond a limit leaves a recorded run undetermined. Where the user gives one, it is
/// refused.
class FilterTooLarge : public Unpredictable {
public:
    /// `excess` is as in "is nested more than 100 deep".
    explicit FilterTooLarge(const std::string& excess)
        : Unpredictable("a smaller filter: " + refusal_of(excess)), refusal(refusal_of(excess)) {}

    std::string refusal;

private:
    static std::string refusal_of(const std::string& excess) {
        return "the filter " + excess + ", which is the limit";
    }
};

/// Of brackets. Filters are walked by recursion.
inline constexpr std::size_t filter_depth_limit = 100;

/// A bracket can make three levels of a tree: or, and, not.
inline constexpr std::size_t filter_tree_depth_limit = 3 * filter_depth_limit;

// Each throws FilterTooLarge for a value above its limit.

void check_filter_depth(std::size_t depth, std::size_t limit = filter_depth_limit);
void check_filter_length(std::size_t bytes);
void check_filter_conditions(std::size_t count);

/// The range without Unicode white space at its ends.
TextRange trimmed(std::string_view text, TextRange range);

}  // namespace testtape
