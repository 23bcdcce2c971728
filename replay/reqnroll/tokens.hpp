#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace testtape::reqnroll {

struct Token {
    enum class Kind : std::uint8_t { end, word, string, mark, line_directive };

    Kind kind = Kind::end;
    std::string_view text;  ///< A word without its `@`, a mark, or the number of a `#line`.
    std::string value;      ///< Of a string.

    [[nodiscard]] bool is(char mark) const { return kind == Kind::mark && text[0] == mark; }
    [[nodiscard]] bool is(std::string_view word) const { return kind == Kind::word && text == word; }
};

/// The tokens of C#, without comments and other directives. Strings that are joined by `+` are one, because
/// the generator cuts long ones into pieces.
class Tokens {
public:
    explicit Tokens(std::string_view code) : code_(code) {}

    /// Throws Error, naming the line, for a string or a comment that is never closed.
    Token next();

    [[nodiscard]] std::size_t line() const;

private:
    void skip_blanks_and_comments();
    [[nodiscard]] bool at(std::string_view text) const { return code_.substr(at_).starts_with(text); }
    [[nodiscard]] bool at_string() const;
    std::string_view take_until(std::string_view end, std::string_view what);
    std::string take_strings();
    void take_string(std::string& value);
    void take_quoted(char quote, std::string& value);
    void take_escape(std::string& value);
    char32_t take_hexadecimal(std::size_t most);

    std::string_view code_;
    std::size_t at_ = 0;
};

}  // namespace testtape::reqnroll
