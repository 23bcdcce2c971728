#include "replay/vstest/filter_string.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/support/text.hpp"

namespace testtape::vstest {
namespace {

using Term = FilterString::Term;

/// The first piece of a range that is not empty: one of `marks` that no backslash protects, or all before
/// the next such. `!=` and `!~` are one mark.
TextRange first_piece(std::string_view text, TextRange range, std::string_view marks) {
    std::size_t at = range.begin;
    while (at < range.end && marks.find(text[at]) == npos) at += text[at] == '\\' ? 2U : 1U;
    if (at > range.begin) return {range.begin, std::min(at, range.end)};
    const bool pair = text[at] == '!' && at + 1 < range.end && (text[at + 1] == '=' || text[at + 1] == '~');
    return {at, at + (pair ? 2 : 1)};
}

std::string unescaped(std::string_view text, TextRange range) {
    std::string value;
    for (std::size_t at = range.begin; at < range.end; ++at) {
        const bool escape = text[at] == '\\';
        if (escape) ++at;
        if (escape && (at == range.end || special_characters.find(text[at]) == std::string_view::npos)) {
            throw SyntaxError(R"(a backslash may stand only before one of \ ( ) & | = ! ~)",
                              {at - 1, std::min(at + 1, range.end)});
        }
        value += text[at];
    }
    return value;
}

Condition parse_condition(std::string_view text, TextRange range) {
    std::vector<TextRange> parts;
    // The second mark, which is an error, is the fourth piece at the latest.
    for (TextRange rest = range; rest.begin < rest.end && parts.size() < 4; rest.begin = parts.back().end)
        parts.push_back(first_piece(text, rest, "=!~"));
    if (parts.size() == 1) return {.value = unescaped(text, range), .whole = range, .value_text = range};
    if (parts.size() > 3) {
        const auto is_mark = [&](const TextRange& part) {
            return contains("=!~", part.in(text).substr(0, 1));
        };
        const auto second = std::find_if(std::ranges::find_if(parts, is_mark) + 1, parts.end(), is_mark);
        throw SyntaxError(
            "a condition has one operator; in a value, this character needs a backslash before it", *second);
    }
    const TextRange name = trimmed(text, parts.front());
    const TextRange value = trimmed(text, parts.back());
    const std::string_view mark = parts[1].in(text);
    if (parts.size() < 3 || name.begin == name.end || value.begin == value.end ||
        !(mark == "=" || mark == "!=" || mark == "~" || mark == "!~")) {
        throw SyntaxError("a condition is a property, one of = != ~ !~, and a value", range);
    }
    return {std::string(name.in(text)),
            unescaped(text, value),
            mark.ends_with('~'),
            mark.starts_with('!'),
            range,
            name,
            value};
}

/// VSTest's parser has two stacks and counts operands only when it applies an operator, so it takes some odd
/// texts, such as `(a)(b)&`. This one works alike.
class Parser {
public:
    Parser(std::string_view text, std::vector<Condition>& conditions)
        : text_(text), conditions_(&conditions) {}

    Term parse() {
        TextRange previous;
        for (TextRange piece; piece.end < text_.size();) {
            piece = first_piece(text_, {piece.end, text_.size()}, "()&|");
            const TextRange token = trimmed(text_, piece);
            if (token.begin == token.end) continue;
            if (token.in(text_) == ")" && previous.in(text_) == "(")
                throw empty_brackets({previous.begin, token.end});
            take(token, previous);
            previous = token;
        }
        while (!operators_.empty()) apply();
        if (operands_.size() != 1) {
            throw SyntaxError("an & or a | is missing here; a bracket in a value needs a backslash before it",
                              unjoined_);
        }
        return std::move(operands_.back().term);
    }

    static SyntaxError empty_brackets(TextRange at) {
        return {"VSTest takes this for an empty pair of brackets", at};
    }

private:
    struct Operand {
        Term term;
        std::size_t depth = 0;
    };

    [[nodiscard]] char top() const { return operators_.empty() ? '(' : text_[operators_.back()]; }

    void take(TextRange token, TextRange previous) {
        const std::string_view word = token.in(text_);
        if (word == "&" || word == "|") {
            while (top() == '&' || (top() == '|' && word == "|")) apply();
            operators_.push_back(token.begin);
        } else if (word == ")") {
            while (top() != '(') apply();
            if (operators_.empty()) throw SyntaxError("this bracket was never opened", token);
            operators_.pop_back();
            --brackets_;
        } else {
            const std::string_view before = previous.in(text_);
            if (unjoined_.end == 0 && !before.empty() && before != "&" && before != "|" && before != "(")
                unjoined_ = token;
            if (word == "(") {
                check_filter_depth(++brackets_);
                return operators_.push_back(token.begin);
            }
            check_filter_conditions(conditions_->size() + 1);
            operands_.push_back({{.condition = conditions_->size()}});
            conditions_->push_back(parse_condition(text_, token));
        }
    }

    void apply() {
        const TextRange at{operators_.back(), operators_.back() + 1};
        const auto kind = top() == '&' ? Term::Kind::all : Term::Kind::any;
        if (top() == '(') throw SyntaxError("this bracket is never closed", at);
        operators_.pop_back();
        if (operands_.size() < 2) throw SyntaxError("this operator lacks a condition on one side", at);
        Operand right = std::move(operands_.back());
        operands_.pop_back();
        Operand& left = operands_.back();
        if (left.term.kind != kind) {
            Term joined{.kind = kind};
            joined.operands.push_back(std::move(left.term));
            left = {std::move(joined), left.depth + 1};
        }
        left.term.operands.push_back(std::move(right.term));
        left.depth = std::max(left.depth, right.depth + 1);
        check_filter_depth(left.depth, filter_tree_depth_limit);
    }

    std::string_view text_;
    std::vector<Condition>* conditions_;
    std::vector<std::size_t> operators_;  ///< Their places in the text.
    std::vector<Operand> operands_;
    std::size_t brackets_ = 0;  ///< That are open.
    TextRange unjoined_;        ///< The first token that follows an operand directly.
};

}  // namespace

FilterString::FilterString(std::string_view text, Dialect dialect) : dialect_(dialect) {
    check_filter_length(text.size());
    for (auto at = text.find('('); dialect.rejects_escaped_empty_brackets && at != std::string_view::npos;
         at = text.find('(', at + 1)) {
        std::size_t next = at + 1;
        while (const std::size_t blank = blank_at_start(text.substr(next))) next += blank;
        if (text.substr(next).starts_with(')')) throw Parser::empty_brackets({at, next + 1});
    }
    root_ = Parser(text, conditions_).parse();
    for (const Condition& condition : conditions_) upper_values_.push_back(upper_cased(condition.value));
}

bool FilterString::hits(std::size_t condition, const std::vector<std::string>& upper_values) const {
    const std::string& wanted = upper_values_[condition];
    if (conditions_[condition].substring) {
        return std::ranges::any_of(upper_values,
                                   [&](const std::string& value) { return contains(value, wanted); });
    }
    if (upper_values.empty()) return dialect_.none_matches_missing && wanted == "NONE";
    return std::ranges::find(upper_values, wanted) != upper_values.end();
}

bool FilterString::matches(const Term& term, const std::function<bool(std::size_t)>& hit) const {
    if (term.kind == Term::Kind::condition) return hit(term.condition) != conditions_[term.condition].negated;
    const auto holds = [&](const Term& operand) { return matches(operand, hit); };
    return term.kind == Term::Kind::all ? std::ranges::all_of(term.operands, holds)
                                        : std::ranges::any_of(term.operands, holds);
}

std::string escaped(std::string_view value) {
    std::string text;
    for (const char c : value) {
        if (special_characters.find(c) != std::string_view::npos) text += '\\';
        text += c;
    }
    return text;
}

}  // namespace testtape::vstest
