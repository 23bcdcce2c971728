#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "replay/nunit/filters/expression.hpp"

namespace testtape::nunit {

/// The grammar that the adapter's parser took over from the engine's `Where`: or, and, brackets and `!(...)`.
/// The two differ in their tokens and their clauses. Tokens are read one ahead, as there, which decides
/// whether an error or an endless loop comes first.
class TokenParser {
public:
    explicit TokenParser(std::string_view text) : text_(text) {}
    TokenParser(const TokenParser&) = delete;
    TokenParser& operator=(const TokenParser&) = delete;
    TokenParser(TokenParser&&) = delete;
    TokenParser& operator=(TokenParser&&) = delete;
    virtual ~TokenParser() = default;

    /// Throws SyntaxError or FilterTooLarge.
    Expression parse();

protected:
    struct Token {
        enum class Kind : std::uint8_t {
            end,
            symbol,
            word,
            compound
        };  ///< A compound is quoted, or has brackets.
        Kind kind = Kind::end;
        std::string text;
        TextRange range;

        [[nodiscard]] bool is(std::initializer_list<std::string_view> symbols) const;
    };

    /// Reads the token at `place()`, which is no blank and not the end. Its range is filled in afterwards.
    virtual Token scan() = 0;
    virtual Expression parse_clause() = 0;
    [[nodiscard]] virtual bool joins(const Token& token, Expression::Kind kind) const = 0;

    /// Why this token cannot stand here.
    [[nodiscard]] virtual SyntaxError unexpected(const Token& token) const;

    const Token& peek();
    Token next();
    Token expect(std::initializer_list<Token::Kind> kinds);
    Token expect_symbol(std::initializer_list<std::string_view> symbols);

    [[nodiscard]] std::string_view text() const { return text_; }
    [[nodiscard]] std::size_t place() const { return place_; }
    [[nodiscard]] bool at_end() const { return place_ >= text_.size(); }
    [[nodiscard]] bool at(std::string_view characters) const {
        return !at_end() && characters.find(text_[place_]) != std::string_view::npos;
    }
    char take() { return at_end() ? '\0' : text_[place_++]; }

    /// Up to white space or one of `breaks`.
    std::string take_word(std::string_view breaks);

    /// Up to the closing `quote`, which is dropped. A backslash is dropped and protects what follows.
    std::string take_quoted(char quote);

private:
    Expression parse_joined(Expression::Kind kind, std::size_t depth);
    Expression parse_operand(std::size_t depth);

    std::string_view text_;
    std::size_t place_ = 0;
    std::size_t clauses_ = 0;
    std::optional<Token> ahead_;
};

}  // namespace testtape::nunit
