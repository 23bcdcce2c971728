#include "replay/nunit/filters/evaluator.hpp"

#include <algorithm>
#include <optional>

#include "engine/support/text.hpp"

namespace testtape::nunit {

using Kind = Expression::Kind;
using Match = ClauseMatcher::Match;

struct Evaluator::Term {
    Kind kind = Kind::clause;
    std::vector<std::unique_ptr<Term>> operands;

    std::span<const Expression> clauses;  ///< Of a leaf: one, or a set of them.
    mutable std::optional<ClauseMatcher> matcher;
    mutable std::vector<Hits> hits;
};

namespace {

/// NUnit makes one hash set of such an `or`. Only for classes does that change the meaning.
bool is_set(const Expression& joint, const Framework& framework) {
    if (joint.kind != Kind::any || joint.operands.size() < 2) return false;
    const std::string& element = joint.operands.front().element;
    if (element == "cat" || element == "prop" || element == "partition") return false;
    return (element != "class" || framework.makes_sets_of_classes()) &&
           std::ranges::all_of(joint.operands, [&](const Expression& e) {
               return e.kind == Kind::clause && e.element == element && !e.regex;
           });
}

/// `all` is true for an `and`, and false for an `or`. It stops where NUnit does, which decides whether it
/// throws.
template <class Operands, class Test>
bool fold(bool all, const Operands& operands, const Test& test) {
    const auto holds = [&](const auto& operand) { return test(*operand); };
    return all ? std::ranges::all_of(operands, holds) : std::ranges::any_of(operands, holds);
}

}  // namespace

Evaluator::Evaluator(const Filter& filter, const Tree& tree, const NodeSet& loaded,
                     const Framework& framework, Numbers numbers)
    : tree_(&tree),
      loaded_(&loaded),
      framework_(framework),
      numbers_(numbers),
      sources_(filter.sources),
      reading_(read_filter(filter, framework)) {
    if (reading_.expression) root_ = compile(*reading_.expression);
}

Evaluator::~Evaluator() = default;

std::unique_ptr<Evaluator::Term> Evaluator::compile(const Expression& expression) {
    auto term = std::make_unique<Term>();
    if (expression.kind == Kind::clause || is_set(expression, framework_)) {
        term->clauses =
            expression.kind == Kind::clause ? std::span(&expression, 1) : std::span(expression.operands);
        // From 4.0, a bad pattern fails at once, and not when it is first used.
        if (framework_.version >= Version{4}) term->matcher.emplace(term->clauses, framework_, numbers_);
        leaves_.push_back(term.get());
        return term;
    }
    term->kind = expression.kind;
    for (const Expression& operand : expression.operands) term->operands.push_back(compile(operand));
    return term;
}

const Evaluator::Hits& Evaluator::hits(const Term& leaf, std::size_t node) const {
    if (!leaf.hits.empty()) return leaf.hits[node];
    if (!leaf.matcher) leaf.matcher.emplace(leaf.clauses, framework_, numbers_);
    const auto nodes = tree_->nodes();
    std::vector<Hits> all(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (!(*loaded_)[i]) continue;
        all[i].self = leaf.matcher->test(*tree_, nodes[i]);
        if (const auto parent = nodes[i].parent)
            all[i].up = all[*parent].self != Match::no ? all[*parent].self : all[*parent].up;
    }
    // Backwards, so that the first descendant with something to say has the last word.
    for (std::size_t i = nodes.size(); i-- > 0;) {
        const Match below = all[i].self != Match::no ? all[i].self : all[i].down;
        if (nodes[i].parent && below != Match::no) all[*nodes[i].parent].down = below;
    }
    leaf.hits = std::move(all);
    return leaf.hits[node];
}

bool Evaluator::holds(const Term& leaf, std::initializer_list<Match> matches) {
    for (const Match match : matches) {
        if (match == Match::throws) throw FrameworkException(leaf.matcher->failure());
        if (match == Match::yes) return true;
    }
    return false;
}

bool Evaluator::passes(std::size_t node) const { return !root_ || passes(*root_, node, false); }

bool Evaluator::passes(const Term& term, std::size_t node, bool negated) const {
    if (term.kind == Kind::clause) {
        const auto [self, up, down] = hits(term, node);
        return negated ? !holds(term, {self, up}) : holds(term, {self, up, down});
    }
    if (term.kind == Kind::negation) {
        const Term& operand = *term.operands.front();
        return framework_.negates_by_parts() ? passes(operand, node, !negated)
                                             : passes_negation_in_3_12(operand, node);
    }
    return fold((term.kind == Kind::all) != negated, term.operands,
                [&](const Term& t) { return passes(t, node, negated); });
}

bool Evaluator::passes_negation_in_3_12(const Term& operand, std::size_t node) const {
    if (operand.kind == Kind::negation) return passes(*operand.operands.front(), node, false);
    for (std::optional<std::size_t> at = node; at; at = tree_->nodes()[*at].parent) {
        if (matches(operand, *at)) return false;
    }
    return true;
}

bool Evaluator::matches(const Term& term, std::size_t node) const {
    if (term.kind == Kind::clause) return holds(term, {hits(term, node).self});
    if (term.kind == Kind::negation) return !matches(*term.operands.front(), node);
    return fold(term.kind == Kind::all, term.operands, [&](const Term& t) { return matches(t, node); });
}

bool Evaluator::names(std::size_t node) const { return root_ && names(*root_, node); }

bool Evaluator::names(const Term& term, std::size_t node) const {
    if (term.kind == Kind::clause) return holds(term, {hits(term, node).self, hits(term, node).down});
    return term.kind != Kind::negation &&
           fold(term.kind == Kind::all, term.operands, [&](const Term& t) { return names(t, node); });
}

std::vector<ClauseVerdict> Evaluator::reasons(std::size_t node) const {
    std::vector<ClauseVerdict> verdicts;
    if (root_) gather(*root_, node, false, verdicts);
    return verdicts;
}

/// One operand decides an `or` that holds and an `and` that fails. Otherwise they all do.
void Evaluator::gather(const Term& term, std::size_t node, bool negated,
                       std::vector<ClauseVerdict>& verdicts) const {
    if (term.kind == Kind::negation) return gather(*term.operands.front(), node, !negated, verdicts);
    if (term.kind == Kind::clause) {
        std::optional<std::size_t> at = node;
        while (at && hits(term, *at).self != Match::yes) at = tree_->nodes()[*at].parent;
        verdicts.push_back({text_of(term), at ? &tree_->nodes()[*at] : nullptr, negated,
                            sources_.empty() && term.clauses.size() > 1});
        return;
    }
    const bool all = (term.kind == Kind::all) != negated;
    const auto decisive =
        std::ranges::find_if(term.operands, [&](const auto& t) { return passes(*t, node, negated) != all; });
    if (decisive != term.operands.end()) return gather(**decisive, node, negated, verdicts);
    for (const auto& operand : term.operands) gather(*operand, node, negated, verdicts);
}

std::string Evaluator::text_of(const Term& leaf) const {
    const auto text = [&](const Expression& clause) {
        return clause.source.begin < sources_.size() ? sources_[clause.source.begin] : clause.xml();
    };
    if (leaf.clauses.size() == 1) return text(leaf.clauses.front());
    if (sources_.empty() || leaf.clauses.size() > 3)
        return "the list of " + counted(leaf.clauses.size(), "name");
    std::string joined;
    for (const Expression& clause : leaf.clauses) joined += (joined.empty() ? "" : " or ") + text(clause);
    return joined;
}

std::string Evaluator::barren_clause() const {
    std::vector<const Term*> waiting;
    if (root_ && !tree_->empty()) waiting.push_back(root_.get());
    for (std::size_t i = 0; i < waiting.size(); ++i) {
        const Term& term = *waiting[i];
        if (term.kind == Kind::clause && hits(term, 0).self == Match::no && hits(term, 0).down == Match::no)
            return text_of(term);
        if (term.kind == Kind::negation) continue;
        for (const auto& operand : term.operands) waiting.push_back(operand.get());
    }
    return {};
}

std::string Evaluator::numeric_property() const {
    const auto leaf =
        std::ranges::find_if(leaves_, [](const Term* t) { return t->matcher && t->matcher->met_number(); });
    return leaf != leaves_.end() ? (*leaf)->clauses.front().property : "";
}

}  // namespace testtape::nunit
