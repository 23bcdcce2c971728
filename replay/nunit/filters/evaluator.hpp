#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "replay/nunit/filters/clause_matcher.hpp"
#include "replay/nunit/filters/reading.hpp"

namespace testtape::nunit {

/// One flag for each node of a tree.
using NodeSet = std::vector<bool>;

/// What one clause says of one test.
struct ClauseVerdict {
    std::string clause;  ///< As the user wrote it, or as XML.
    const Node* matched =
        nullptr;  ///< The test or the ancestor that it matches, without its negation; or null.
    bool negated = false;
    bool is_list = false;
};

/// Applies a filter to a tree as NUnit does. A clause passes a node if it matches the node, an ancestor or a
/// descendant. Each clause is held against the tree once, when it is first needed.
///
/// The constructor and the questions throw FrameworkException and Unpredictable.
class Evaluator {
public:
    /// `loaded` holds the nodes that the framework built. It and the tree must outlive the evaluator.
    Evaluator(const Filter& filter, const Tree& tree, const NodeSet& loaded, const Framework& framework,
              Numbers numbers);
    Evaluator(const Evaluator&) = delete;
    Evaluator& operator=(const Evaluator&) = delete;
    Evaluator(Evaluator&&) = delete;
    Evaluator& operator=(Evaluator&&) = delete;
    ~Evaluator();

    [[nodiscard]] bool filters() const { return root_ != nullptr; }
    [[nodiscard]] bool misread() const { return reading_.misread; }

    [[nodiscard]] bool passes(std::size_t node) const;

    /// Whether it asks for an explicit node: never through an ancestor or a negation.
    [[nodiscard]] bool names(std::size_t node) const;

    /// The clauses that decide whether the node passes.
    [[nodiscard]] std::vector<ClauseVerdict> reasons(std::size_t node) const;

    /// A clause outside any negation that matches no node at all; empty if there is none.
    [[nodiscard]] std::string barren_clause() const;

    /// A property whose value, in what was evaluated so far, could be a number; empty if there was none.
    [[nodiscard]] std::string numeric_property() const;

private:
    struct Term;
    /// What a clause says of a node itself, of its ancestors and of its descendants.
    struct Hits {
        ClauseMatcher::Match self : 2;
        ClauseMatcher::Match up : 2;
        ClauseMatcher::Match down : 2;
    };

    std::unique_ptr<Term> compile(const Expression& expression);
    [[nodiscard]] const Hits& hits(const Term& leaf, std::size_t node) const;
    static bool holds(const Term& leaf, std::initializer_list<ClauseMatcher::Match> matches);
    [[nodiscard]] bool passes(const Term& term, std::size_t node, bool negated) const;
    [[nodiscard]] bool passes_negation_in_3_12(const Term& operand, std::size_t node) const;
    [[nodiscard]] bool matches(const Term& term, std::size_t node) const;
    [[nodiscard]] bool names(const Term& term, std::size_t node) const;
    void gather(const Term& term, std::size_t node, bool negated, std::vector<ClauseVerdict>& verdicts) const;
    [[nodiscard]] std::string text_of(const Term& leaf) const;

    const Tree* tree_;
    const NodeSet* loaded_;
    Framework framework_;
    Numbers numbers_;
    std::vector<std::string> sources_;
    Reading reading_;
    std::vector<const Term*> leaves_;
    std::unique_ptr<Term> root_;
};

}  // namespace testtape::nunit
