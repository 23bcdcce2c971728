#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "replay/syntax.hpp"

// The language of `dotnet test --filter`, as VSTest reads it:
//
//   (TestCategory=Smoke|Priority=1)&FullyQualifiedName!~Legacy\(

namespace testtape::vstest {

/// The characters that a backslash protects.
inline constexpr std::string_view special_characters = "\\()&|=!~";

struct Condition {
    std::string property = "FullyQualifiedName";
    std::string value;  ///< Without its escapes.
    bool substring = true;
    bool negated = false;
    TextRange whole;
    TextRange property_text;  ///< Empty for a lone word.
    TextRange value_text;
};

/// Where releases of VSTest differ. Both changed in 18.8.
struct Dialect {
    bool rejects_escaped_empty_brackets = true;  ///< It takes `\()` for an empty pair.
    bool none_matches_missing = false;           ///< `=None` is true of a test that lacks the property.
};

class FilterString {
public:
    struct Term {
        enum class Kind : std::uint8_t { condition, all, any };
        Kind kind = Kind::condition;
        std::size_t condition = 0;
        std::vector<Term> operands;
    };

    /// Throws SyntaxError where VSTest does.
    FilterString(std::string_view text, Dialect dialect);

    /// In the order of the text.
    [[nodiscard]] const std::vector<Condition>& conditions() const { return conditions_; }
    [[nodiscard]] const Term& root() const { return root_; }

    /// Whether the condition of this index holds, without its negation, for a test whose property has these
    /// values. They must be upper-cased.
    [[nodiscard]] bool hits(std::size_t condition, const std::vector<std::string>& upper_values) const;

    /// `hits` says the same of a condition's index.
    [[nodiscard]] bool matches(const std::function<bool(std::size_t)>& hit) const {
        return matches(root_, hit);
    }

private:
    [[nodiscard]] bool matches(const Term& term, const std::function<bool(std::size_t)>& hit) const;

    Dialect dialect_;
    std::vector<Condition> conditions_;
    std::vector<std::string> upper_values_;
    Term root_;
};

/// The text that VSTest reads as this value.
std::string escaped(std::string_view value);

}  // namespace testtape::vstest
