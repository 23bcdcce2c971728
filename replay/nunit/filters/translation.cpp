#include "replay/nunit/filters/translation.hpp"

#include <algorithm>

#include "engine/support/text.hpp"
#include "replay/nunit/filters/token_parser.hpp"

namespace testtape::nunit {
namespace {

constexpr std::string_view word_breaks = "=~!()&|";
constexpr std::string_view regex_characters = R"(.[]{}()*+?|^$\)";

class Translator final : public TokenParser {
public:
    Translator(std::string_view filter, const Release& adapter) : TokenParser(filter), adapter_(&adapter) {}

private:
    using enum Token::Kind;

    Token scan() override {
        if (at(word_breaks)) {
            Token token{symbol, std::string(1, take())};
            if (token.text == "!" && at("=~")) token.text += take();
            return token;
        }
        Token token{word, take_word(word_breaks)};
        if (!at("(")) return token;
        token.kind = compound;
        token.text += take_group();
        while (at(".+")) {
            token.text += take_word(word_breaks);
            if (at("(")) token.text += take_group();
        }
        return token;
    }

    /// From a bracket to its partner. A backslash protects nothing here, except in quotes.
    std::string take_group() {
        const std::size_t start = place();
        std::size_t last_quote = start;
        std::string group;
        for (int depth = 0; group.empty() || depth > 0;) {
            if (at_end()) {
                const bool by_quote =
                    last_quote > start && std::ranges::count(text().substr(start), '"') % 2 == 1;
                const std::size_t culprit = by_quote ? last_quote : start;
                throw SyntaxError(by_quote
                                      ? "it looks for the partner of this quote past the end of the filter"
                                      : "it looks for the partner of this bracket past the end of the filter",
                                  {culprit, culprit + 1}, true);
            }
            if (at("\"")) last_quote = place();
            const char c = take();
            group += c;
            if (c == '(') ++depth;
            if (c == ')') --depth;
            if (c == '"') group += take_quoted('"') + '"';
        }
        return group;
    }

    [[nodiscard]] bool joins(const Token& token, Expression::Kind kind) const override {
        return token.is({kind == Expression::Kind::all ? "&" : "|"});
    }

    [[nodiscard]] SyntaxError unexpected(const Token& token) const override {
        const std::size_t begin = token.range.begin;
        const std::string_view before = text().substr(0, begin);
        if (token.kind == symbol && before.ends_with('\\')) {
            return {"it knows no escapes here, so this is still an operator to it",
                    {begin - 1, token.range.end}};
        }
        if (token.kind == end && contains(text(), "\\")) {
            return {"it knows no escapes here, so the last character is still an operator to it",
                    {begin - 1, begin}};
        }
        const std::string_view content = before.substr(0, trimmed(text(), {0, begin}).end);
        const bool after_value = !content.empty() && !contains("=~&|(", content.substr(content.size() - 1));
        if (token.kind != end && after_value) {
            if (content.size() < begin)
                return {"a blank ends a value there, unless it is inside brackets", {content.size(), begin}};
            return {"after a closing bracket, a name may go on only with . or +", token.range};
        }
        if (token.kind == compound)
            return {"it takes brackets only in a value of FullyQualifiedName or Name", token.range};
        return TokenParser::unexpected(token);
    }

    Expression parse_clause() override {
        const Token left = expect({word});
        if (!peek().is({"=", "!=", "~", "!~"})) {
            return {.element = "test", .value = as_pattern(left.text), .regex = true, .source = left.range};
        }
        const Token mark = next();
        const bool a_name = left.text == "FullyQualifiedName" || left.text == "Name";
        const Token right = a_name ? expect({word, compound}) : expect({word});
        Expression clause{.value = right.text,
                          .regex = mark.text.ends_with('~'),
                          .source = {left.range.begin, right.range.end}};
        if (a_name) {
            clause.element = left.text == "Name" ? "name" : "test";
            if (adapter_->has(Trait::unescapes_brackets))
                clause.value = replaced(replaced(clause.value, "\\(", "("), "\\)", ")");
        } else if (left.text == "TestCategory") {
            clause.element = "cat";
        } else {
            clause.element = "prop";
            clause.property = left.text;
        }
        if (clause.regex) clause.value = as_pattern(clause.value);
        return mark.text.starts_with('!') ? Expression::negating(std::move(clause)) : std::move(clause);
    }

    const Release* adapter_;
};

}  // namespace

Expression translate(std::string_view filter, const Release& adapter) {
    return Translator(filter, adapter).parse();
}

std::string as_pattern(std::string_view text) {
    std::string pattern;
    for (const char c : text) {
        if (regex_characters.find(c) != std::string_view::npos) pattern += '\\';
        pattern += c;
    }
    return pattern;
}

std::optional<std::string> literal_of(std::string_view pattern) {
    std::string literal;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        const bool escape = pattern[at] == '\\';
        if (escape) ++at;
        if (at == pattern.size()) return std::nullopt;
        if (escape != (regex_characters.find(pattern[at]) != std::string_view::npos)) return std::nullopt;
        literal += pattern[at];
    }
    return literal;
}

}  // namespace testtape::nunit
