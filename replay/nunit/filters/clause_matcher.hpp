#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>

#include "replay/nunit/filters/expression.hpp"
#include "replay/nunit/filters/pattern.hpp"
#include "replay/nunit/releases.hpp"
#include "replay/nunit/tree.hpp"

namespace testtape::nunit {

/// A tree shows the value of a property, and not its type. NUnit casts it to a string, and throws on a
/// number.
enum class Numbers : std::uint8_t { are_text, are_numbers };

/// Says whether one node, by itself, matches a clause.
class ClauseMatcher {
public:
    enum class Match : std::uint8_t { no = 0, yes = 1, throws = 2 };

    /// Several clauses must be of one element and no patterns; they match what any of them does.
    ClauseMatcher(std::span<const Expression> clauses, const Framework& framework, Numbers numbers);

    [[nodiscard]] Match test(const Tree& tree, const Node& node) const;

    /// Whether a value that it has seen could be a number.
    [[nodiscard]] bool met_number() const { return met_number_; }

    /// Why it throws.
    [[nodiscard]] std::string failure() const;

private:
    [[nodiscard]] bool equals(std::string_view text) const;
    [[nodiscard]] bool equals_name(std::string_view dumped) const;
    [[nodiscard]] Match test_property(const Node& node, std::string_view name) const;
    [[nodiscard]] Match test_partition(const Node& node) const;

    const Expression* clause_;
    Framework framework_;
    Numbers numbers_;
    std::unordered_set<std::string_view> values_;  ///< Of several clauses.
    std::unique_ptr<Pattern> pattern_;
    mutable bool met_number_ = false;
};

/// NUnit writes a character that XML forbids as `\uXXXX`. This is the name that filters see.
std::string real_name(std::string_view dumped);

}  // namespace testtape::nunit
