#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "replay/syntax.hpp"

namespace testtape::nunit {

/// A filter in NUnit's terms. The filter string and `Where` are both turned into one, and written as XML.
struct Expression {
    enum class Kind : std::uint8_t { clause, all, any, negation };

    Kind kind = Kind::clause;
    std::vector<Expression> operands;

    std::string element;   ///< Of a clause: `test`, `cat`, `prop` and so on.
    std::string property;  ///< Of a `prop`.
    std::string value;
    bool regex = false;
    TextRange source;  ///< The user's text of a clause.

    /// One operand stands for itself.
    static Expression joining(Kind kind, std::vector<Expression> operands);
    static Expression negating(Expression operand);

    /// In the order of the text.
    [[nodiscard]] std::vector<const Expression*> clauses() const;

    /// As the adapter writes it, which leaves a property's name unescaped.
    [[nodiscard]] std::string xml() const;
};

/// A filter on its way to NUnit. The adapter handles it as text, and so must the model.
struct Filter {
    std::string xml = "<filter/>";
    std::vector<std::string> sources;  ///< What the user wrote for each of its first clauses.

    static Filter of(const Expression& expression, std::string_view text);
    static Filter listing(const std::vector<std::string_view>& full_names);

    [[nodiscard]] bool is_none() const { return xml == "<filter/>"; }

    /// With the clause that keeps explicit tests from running.
    [[nodiscard]] Filter without_explicit() const;
};

/// No test has this property. The clause works because a negation is never an explicit match.
inline constexpr std::string_view explicit_clause = "<not><prop name='Explicit'>true</prop></not>";

}  // namespace testtape::nunit
