#include "replay/nunit/filters/where.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/support/text.hpp"
#include "replay/nunit/filters/token_parser.hpp"

namespace testtape::nunit {
namespace {

constexpr std::array<std::string_view, 7> keys = {"test",      "name", "class", "method",
                                                  "namespace", "cat",  "id"};
constexpr std::array<std::string_view, 6> pairs = {"==", "=~", "!=", "!~", "&&", "||"};

std::string without_blanks_outside_quotes(std::string_view name) {
    std::string kept;
    bool quoted = false;
    bool protect = false;
    for (const char c : name) {
        if (c == ' ' && !quoted) continue;
        kept += c;
        if (c == '"' && !protect) quoted = !quoted;
        protect = quoted && !protect && c == '\\';
    }
    return kept;
}

class WhereParser final : public TokenParser {
public:
    WhereParser(std::string_view where, const Release& adapter)
        : TokenParser(where),
          adapter_(&adapter),
          breaks_(adapter.has(Trait::where_reads_arguments) ? "=!()&|," : "=!()&|") {}

private:
    using enum Token::Kind;

    Token scan() override {
        if (at("\"'/")) return {compound, take_quoted(take())};
        if (!at(breaks_)) return {word, take_word(breaks_)};
        const bool pair = std::ranges::find(pairs, text().substr(place(), 2)) != pairs.end();
        Token token{symbol, std::string(1, take())};
        if (pair) token.text += take();
        return token;
    }

    [[nodiscard]] bool joins(const Token& token, Expression::Kind kind) const override {
        const auto is_word = [&](std::string_view a, std::string_view b) {
            return token.kind == word && (token.text == a || token.text == b);
        };
        return kind == Expression::Kind::all ? token.is({"&", "&&"}) || is_word("and", "AND")
                                             : token.is({"|", "||"}) || is_word("or", "OR");
    }

    Expression parse_clause() override {
        const Token key = expect({word});
        const Token mark =
            key.text == "id" ? expect_symbol({"=", "=="}) : expect_symbol({"=", "==", "!=", "=~", "!~"});
        Token value = expect({word, compound});
        const bool regex = mark.text.ends_with('~');
        if (key.text == "test" && !regex && adapter_->has(Trait::where_reads_arguments))
            read_test_name(value);
        Expression clause{.element = key.text,
                          .value = value.text,
                          .regex = regex,
                          .source = {key.range.begin, value.range.end}};
        if (std::ranges::find(keys, key.text) == keys.end() &&
            !(key.text == "partition" && adapter_->has(Trait::partitions))) {
            clause.element = "prop";
            clause.property = key.text;
        }
        return mark.text.starts_with('!') ? Expression::negating(std::move(clause)) : std::move(clause);
    }

    /// A bare name with arguments takes all that is left of the text, operators too.
    void read_test_name(Token& name) {
        if (name.kind == compound) {
            name.text = without_blanks_outside_quotes(name.text);
        } else if (peek().is({"("})) {
            while (peek().kind != end) {
                const Token part = next();
                name.text += part.kind == compound ? '"' + part.text + '"' : part.text;
                name.range.end = part.range.end;
            }
        }
    }

    const Release* adapter_;
    std::string_view breaks_;
};

}  // namespace

Expression parse_where(std::string_view where, const Release& adapter) {
    return WhereParser(where, adapter).parse();
}

std::string quoted_for_where(std::string_view value) {
    const std::string_view quote = contains(value, "/") ? "'" : "/";  // A slash needs no care in a shell.
    return fmt::format("{0}{1}{0}", quote,
                       replaced(replaced(value, "\\", "\\\\"), quote, fmt::format("\\{}", quote)));
}

std::string as_where(const Expression& expression) {
    using enum Expression::Kind;
    if (expression.kind == clause) {
        return fmt::format("{} {} {}",
                           expression.element == "prop" ? expression.property : expression.element,
                           expression.regex ? "=~" : "==", quoted_for_where(expression.value));
    }
    if (expression.kind == negation) return fmt::format("!({})", as_where(expression.operands.front()));
    std::vector<std::string> operands;
    for (const Expression& operand : expression.operands) {
        const bool joins = operand.kind == all || operand.kind == any;
        operands.push_back(joins ? "(" + as_where(operand) + ")" : as_where(operand));
    }
    return fmt::to_string(fmt::join(operands, expression.kind == all ? " and " : " or "));
}

}  // namespace testtape::nunit
