#include "replay/nunit/filters/token_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/support/text.hpp"

namespace testtape::nunit {

using Kind = Expression::Kind;

bool TokenParser::Token::is(std::initializer_list<std::string_view> symbols) const {
    return kind == Kind::symbol && std::ranges::find(symbols, text) != symbols.end();
}

Expression TokenParser::parse() {
    check_filter_length(text_.size());
    Expression whole = parse_joined(Kind::any, 0);
    expect({Token::Kind::end});
    return whole;
}

Expression TokenParser::parse_joined(Kind kind, std::size_t depth) {
    std::vector<Expression> operands;
    for (;; next()) {
        operands.push_back(kind == Kind::any ? parse_joined(Kind::all, depth) : parse_operand(depth));
        if (!joins(peek(), kind)) return Expression::joining(kind, std::move(operands));
    }
}

Expression TokenParser::parse_operand(std::size_t depth) {
    if (!peek().is({"(", "!"})) {
        check_filter_conditions(++clauses_);
        return parse_clause();
    }
    check_filter_depth(depth + 1);
    const bool negated = next().is({"!"});
    if (negated) expect_symbol({"("});
    Expression inner = parse_joined(Kind::any, depth + 1);
    expect_symbol({")"});
    return negated ? Expression::negating(std::move(inner)) : std::move(inner);
}

SyntaxError TokenParser::unexpected(const Token& token) const {
    if (token.kind == Token::Kind::end) return {"it ends too soon", token.range};
    return {fmt::format("it does not expect {} here", token.range.in(text_)), token.range};
}

const TokenParser::Token& TokenParser::peek() {
    if (!ahead_) {
        while (const std::size_t blank = blank_at_start(text_.substr(place_))) place_ += blank;
        const std::size_t begin = place_;
        ahead_ = at_end() ? Token() : scan();
        ahead_->range = {begin, place_};
    }
    return *ahead_;
}

TokenParser::Token TokenParser::next() {
    peek();
    return *std::exchange(ahead_, std::nullopt);
}

TokenParser::Token TokenParser::expect(std::initializer_list<Token::Kind> kinds) {
    if (std::ranges::find(kinds, peek().kind) == kinds.end()) throw unexpected(peek());
    return next();
}

TokenParser::Token TokenParser::expect_symbol(std::initializer_list<std::string_view> symbols) {
    if (!peek().is(symbols)) throw unexpected(peek());
    return next();
}

std::string TokenParser::take_word(std::string_view breaks) {
    std::string word;
    while (!at_end() && !at(breaks) && blank_at_start(text_.substr(place_)) == 0) word += take();
    return word;
}

std::string TokenParser::take_quoted(char quote) {
    std::string content;
    while (!at_end()) {
        const char c = take();
        if (c == quote) break;
        content += c == '\\' ? take() : c;
    }
    return content;
}

}  // namespace testtape::nunit
