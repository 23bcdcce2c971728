#include "replay/reqnroll/tokens.hpp"

#include <fmt/format.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "engine/contracts/error.hpp"
#include "engine/support/escapes.hpp"
#include "engine/support/slices.hpp"
#include "engine/support/text.hpp"

namespace testtape::reqnroll {
namespace {

bool is_in_word(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           !is_ascii(c);
}

/// `#line 12 "A.feature"` gives `12`; any other directive gives nothing.
std::string_view number_in(std::string_view directive) {
    directive = trim(directive.substr(1));
    if (!directive.starts_with("line")) return {};
    directive = trim(directive.substr(4));
    return directive.substr(0, directive.find_first_not_of("0123456789"));
}

}  // namespace

Token Tokens::next() {
    for (skip_blanks_and_comments(); at("#"); skip_blanks_and_comments()) {
        const std::string_view directive = code_.substr(at_, code_.find('\n', at_) - at_);
        at_ += directive.size();
        if (const auto number = number_in(directive); !number.empty())
            return {Token::Kind::line_directive, number};
    }
    if (at_ == code_.size()) return {};
    if (at_string()) return {.kind = Token::Kind::string, .value = take_strings()};
    if (at("'")) {
        Token character{Token::Kind::word, "'"};
        take_quoted('\'', character.value);
        return character;
    }
    if (at("@") && at_ + 1 < code_.size()) ++at_;
    const std::size_t start = at_;
    while (at_ < code_.size() && is_in_word(code_[at_])) ++at_;
    if (at_ > start) return {Token::Kind::word, code_.substr(start, at_ - start)};
    return {Token::Kind::mark, code_.substr(at_++, 1)};
}

std::size_t Tokens::line() const {
    return 1 + static_cast<std::size_t>(std::ranges::count(code_.substr(0, at_), '\n'));
}

void Tokens::skip_blanks_and_comments() {
    for (;;) {
        while (at_ < code_.size() && static_cast<unsigned char>(code_[at_]) <= ' ') ++at_;
        if (at("//")) {
            at_ = std::min(code_.find('\n', at_), code_.size());
        } else if (at("/*")) {
            at_ += 2;
            take_until("*/", "comment");
        } else {
            return;
        }
    }
}

bool Tokens::at_string() const { return at("\"") || at("@\"") || at("@$\""); }

std::string_view Tokens::take_until(std::string_view end, std::string_view what) {
    const auto found = code_.find(end, at_);
    if (found == npos) throw Error(fmt::format("line {}: a {} is never closed", line(), what));
    const std::string_view taken = code_.substr(at_, found - at_);
    at_ = found + end.size();
    return taken;
}

std::string Tokens::take_strings() {
    std::string value;
    for (;;) {
        take_string(value);
        const std::size_t end = at_;
        skip_blanks_and_comments();
        if (at("+")) {
            ++at_;
            skip_blanks_and_comments();
            if (at_string()) continue;
        }
        at_ = end;
        return value;
    }
}

void Tokens::take_string(std::string& value) {
    if (at(R"(""")")) {
        const std::string_view fence = code_.substr(at_, code_.find_first_not_of('"', at_) - at_);
        at_ += fence.size();
        value += take_until(fence, "string");
    } else if (at("@")) {
        at_ = code_.find('"', at_) + 1;
        for (value += take_until("\"", "string"); at("\""); value += take_until("\"", "string")) {
            value += '"';
            ++at_;
        }
    } else {
        take_quoted('"', value);
    }
}

void Tokens::take_quoted(char quote, std::string& value) {
    for (++at_; at_ < code_.size() && code_[at_] != '\n';) {
        const char c = code_[at_++];
        if (c == quote) return;
        if (c == '\\' && at_ < code_.size()) {
            take_escape(value);
        } else {
            value += c;
        }
    }
    throw Error(fmt::format("line {}: a string is never closed", line()));
}

void Tokens::take_escape(std::string& value) {
    constexpr std::string_view letters = "0abfnrtv";
    constexpr std::string_view meanings("\0\a\b\f\n\r\t\v", letters.size());
    const char c = code_[at_++];
    if (c != 'u' && c != 'U' && c != 'x') {
        const auto known = letters.find(c);
        value += known == npos ? c : meanings[known];
        return;
    }
    icu::UnicodeString units(static_cast<UChar32>(take_hexadecimal(c == 'U' ? 8 : 4)));
    while (at("\\u")) {  // The halves of a surrogate pair are written one by one.
        at_ += 2;
        units.append(static_cast<UChar32>(take_hexadecimal(4)));
    }
    units.toUTF8String(value);
}

char32_t Tokens::take_hexadecimal(std::size_t most) {
    std::string_view rest = code_.substr(at_, most);
    const std::string_view digits = take_all(rest, "0123456789abcdefABCDEF");
    at_ += digits.size();
    return parse_code(digits, 16).value_or(0);
}

}  // namespace testtape::reqnroll
