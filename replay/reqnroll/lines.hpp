#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The part of Gherkin that is the same in every language.

namespace testtape::reqnroll {

enum class Role : std::uint8_t {
    text,  ///< A description, unless a keyword makes it one of the roles from `rule` on.
    row,
    doc_string,
    rule,
    background,
    scenario,
    outline,
    examples,
    step,
};

struct Line {
    Role role = Role::text;
    std::uint32_t number = 0;
    std::uint32_t first = 0;  ///< Of the tags above it.
    std::uint32_t last = 0;   ///< Of a doc string.
    std::size_t indent = 0;
    std::string_view text;  ///< Trimmed. Of a doc string, all that is inside.
    bool spaced = false;    ///< A blank line, a comment or a tag is above it.
    bool ignored = false;   ///< By a tag.

    [[nodiscard]] bool tagged() const { return first != number; }

    /// What stands before and after the first colon; both empty if there is none.
    [[nodiscard]] std::string_view keyword() const;
    [[nodiscard]] std::string_view title() const;
};

struct Lines {
    std::string_view language;  ///< Empty if the file does not state it.
    std::vector<Line> all;      ///< Without blank lines, comments and tags.
};

/// They refer to `text`. Throws Error for a doc string that is never closed.
Lines lines_of(std::string_view text);

/// `| a | b \| c |` gives `a` and `b | c`.
std::vector<std::string> cells_of(std::string_view row);

}  // namespace testtape::reqnroll
