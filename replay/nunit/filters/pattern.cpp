#include "replay/nunit/filters/pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/format.h>
#include <pcre2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "engine/support/text.hpp"
#include "replay/nunit/filters/reading.hpp"
#include "replay/nunit/filters/translation.hpp"

namespace testtape::nunit {
namespace {

constexpr std::uint32_t match_limit = 200'000;
constexpr std::array<std::string_view, 7> shared_groups = {
    "(?:", "(?=", "(?!", "(?<=", "(?<!", "(?i)", "(?i:"};
constexpr std::array shared_errors = {PCRE2_ERROR_END_BACKSLASH, PCRE2_ERROR_MISSING_SQUARE_BRACKET,
                                      PCRE2_ERROR_CLASS_RANGE_ORDER, PCRE2_ERROR_MISSING_CLOSING_PARENTHESIS,
                                      PCRE2_ERROR_UNMATCHED_CLOSING_PARENTHESIS};

Unpredictable unsure(std::string_view pattern, std::string_view why) {
    return Unpredictable(fmt::format(
        "a real run: .NET may read the pattern {} in another way than testtape does ({})", pattern, why));
}

bool is_one_of(char c, std::string_view characters) { return characters.find(c) != std::string_view::npos; }

/// Such as `{1, 2}`, which is text to .NET and to PCRE2 before 10.43, and a quantifier to later ones.
bool is_spaced_quantifier(std::string_view rest) {
    if (!rest.starts_with('{')) return false;
    const std::size_t end = rest.find_first_not_of("0123456789, \t", 1);
    return end != npos && rest[end] == '}' && rest.substr(0, end).find_first_of(" \t") != npos;
}

/// The construct at the start of `rest` if the two dialects differ on it, or may; otherwise empty.
std::string_view foreign_construct(std::string_view rest, bool in_class) {
    const char second = rest.size() > 1 ? rest[1] : '\0';
    if (rest.front() == '\\') {
        const bool punctuation =
            std::ispunct(static_cast<unsigned char>(second)) != 0 && !is_one_of(second, "_<'");
        return second == '\0' || second == ' ' || punctuation ||
                       is_one_of(second, in_class ? "dDwWsStnr" : "dDwWsStnrbBAzZ")
                   ? ""
                   : rest.substr(0, 2);
    }
    if (in_class) return rest.front() == '[' ? rest.substr(0, 1) : "";
    const auto starts = [&](std::string_view group) { return rest.starts_with(group); };
    const bool foreign = (starts("(?") && std::ranges::none_of(shared_groups, starts)) || starts("(*") ||
                         starts("{,") || is_spaced_quantifier(rest) || starts("[]") || starts("[^]") ||
                         (is_one_of(rest.front(), "*+?}") && is_one_of(second, "+*{"));
    return foreign ? rest.substr(0, 3) : "";
}

bool has_character(std::string_view text, bool (*is_odd)(UChar32)) {
    if (std::ranges::all_of(text, is_ascii)) return false;
    const auto decoded = icu::UnicodeString::fromUTF8(text);
    for (std::int32_t i = 0; i < decoded.length(); i = decoded.moveIndex32(i, 1)) {
        if (is_odd(decoded.char32At(i))) return true;
    }
    return false;
}

bool is_astral(UChar32 character) { return character > 0xFFFF; }

/// Letters whose cases pair up, punctuation and symbols are classed alike by both.
bool is_classed_apart(UChar32 character) {
    if (character < 0x80) return false;
    const bool plain =
        (U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_S_MASK | (U_GC_P_MASK & ~U_GC_PC_MASK))) != 0;
    return !plain || is_astral(character) || u_tolower(u_toupper(character)) != u_tolower(character) ||
           u_tolower(character) < 0x80;
}

}  // namespace

struct Pattern::Compiled {
    std::unique_ptr<pcre2_code, void (*)(pcre2_code*)> code{nullptr, pcre2_code_free};
    std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> data{pcre2_match_data_create(1, nullptr),
                                                                        pcre2_match_data_free};
    std::unique_ptr<pcre2_match_context, void (*)(pcre2_match_context*)> limits{
        pcre2_match_context_create(nullptr), pcre2_match_context_free};
};

Pattern::Pattern(std::string_view text) : text_(text), literal_(literal_of(text)) {
    if (literal_) return;
    if (is_one_of(text.front(), "*+?"))
        throw FrameworkException(
            fmt::format("the pattern {} starts with a quantifier, which .NET rejects", text));
    bool in_class = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view rest = text.substr(at);
        if (const auto construct = foreign_construct(rest, in_class); !construct.empty())
            throw unsure(text, construct);
        counts_characters_ |=
            rest.starts_with("[^") || (!in_class && rest.starts_with('.') && !rest.starts_with(".*"));
        classifies_characters_ |= rest.starts_with("(?i") ||
                                  (rest.size() > 1 && rest.front() == '\\' && is_one_of(rest[1], "dDwWsSbB"));
        if (rest.front() == '\\') ++at;
        if (is_one_of(rest.front(), "[]")) in_class = rest.front() == '[';
    }
    if (has_character(text, is_astral)) throw unsure(text, "a character above U+FFFF");

    int error = 0;
    PCRE2_SIZE offset = 0;
    compiled_ = std::make_unique<Compiled>();
    compiled_->code.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(),
                                        PCRE2_UTF | PCRE2_UCP, &error, &offset, nullptr));
    if (!compiled_->code) {
        if (std::ranges::find(shared_errors, error) == shared_errors.end())
            throw unsure(text, "PCRE2 rejects it");
        throw FrameworkException(fmt::format("the pattern {} is no valid regular expression", text));
    }
    pcre2_set_match_limit(compiled_->limits.get(), match_limit);
}

Pattern::~Pattern() = default;

bool Pattern::found_in(std::string_view subject) const {
    if (literal_) return contains(subject, *literal_);
    if ((counts_characters_ && has_character(subject, is_astral)) ||
        (classifies_characters_ && has_character(subject, is_classed_apart))) {
        throw unsure(text_, fmt::format("on a character in {}", subject));
    }
    const int status = pcre2_match(compiled_->code.get(),
                                   reinterpret_cast<PCRE2_SPTR>(subject.empty() ? "" : subject.data()),
                                   subject.size(), 0, 0, compiled_->data.get(), compiled_->limits.get());
    if (status < PCRE2_ERROR_NOMATCH)
        throw unsure(text_, fmt::format("the search in {} is too long or fails", subject));
    return status >= 0;
}

}  // namespace testtape::nunit
