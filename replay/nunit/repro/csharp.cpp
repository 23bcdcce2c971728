#include "replay/nunit/repro/csharp.hpp"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <utility>

#include "engine/support/text.hpp"

namespace testtape::csharp {
namespace {

constexpr std::string_view keywords =
    " abstract as base bool break byte case catch char checked class const continue decimal default delegate "
    "do double else enum event explicit extern false file finally fixed float for foreach goto if implicit "
    "in int interface internal is lock long namespace new null object operator out override params partial "
    "private protected public readonly record ref required return sbyte scoped sealed short sizeof "
    "stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort "
    "using virtual void volatile while extension __arglist __makeref __reftype __refvalue ";

constexpr auto type_keywords = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Boolean", "bool"},
    {"Byte", "byte"},
    {"Char", "char"},
    {"Decimal", "decimal"},
    {"Double", "double"},
    {"Int16", "short"},
    {"Int32", "int"},
    {"Int64", "long"},
    {"Object", "object"},
    {"Single", "float"},
    {"String", "string"},
});

std::u16string units_of(std::string_view text) {
    const auto wide = icu::UnicodeString::fromUTF8(text);
    return {wide.getBuffer(), static_cast<std::size_t>(wide.length())};
}

void append(char16_t unit, std::string& text) { icu::UnicodeString(unit).toUTF8String(text); }

bool is_in(char16_t unit, std::uint32_t categories) {
    return ((1U << static_cast<unsigned>(u_charType(unit))) & categories) != 0;
}

bool fits_identifier(char16_t unit, bool first) {
    return unit == '_' || is_in(unit, U_GC_L_MASK) ||
           (!first && is_in(unit, U_GC_ND_MASK | U_GC_MN_MASK | U_GC_MC_MASK));
}

/// The length of the literal that `text` starts with; 0 if NUnit might print it in another way. Older
/// releases cut a long string, and escape more of it.
std::size_t plain_string_at(std::string_view text) {
    constexpr std::size_t longest = 32;
    for (std::size_t at = 1; at < std::min(text.size(), longest); ++at) {
        if (text[at] == '"') return at + 1;
        if (text[at] < ' ' || text[at] > '~' || text[at] == '\'') break;
        if (text[at] == '\\' && !contains("\"\\", text.substr(++at, 1))) break;
    }
    return 0;
}

}  // namespace

std::string literal(std::string_view text) {
    std::string code = "\"";
    for (const char16_t unit : units_of(text)) {
        if (unit == '"' || unit == '\\') code += '\\';
        if (unit == ' ' || is_in(unit, U_GC_L_MASK | U_GC_N_MASK | U_GC_P_MASK | U_GC_S_MASK)) {
            append(unit, code);
        } else {
            code += unit == '\n' ? "\\n" : fmt::format("\\u{:04X}", static_cast<unsigned>(unit));
        }
    }
    return code + '"';
}

std::string identifier_like(std::string_view text) {
    // Metadata has room for 1,023 bytes of a type's whole name.
    constexpr std::size_t longest = 300;
    std::string identifier;
    for (const char16_t unit : units_of(text)) {
        if (identifier.size() >= longest) break;
        if (identifier.empty() && !fits_identifier(unit, true) && fits_identifier(unit, false))
            identifier = "_";
        append(fits_identifier(unit, false) ? unit : u'_', identifier);
    }
    return identifier.empty() ? "_" : identifier;
}

bool is_identifier(std::string_view text) { return identifier_like(text) == text; }

std::string spelt(std::string_view identifier) {
    return fmt::format("{}{}", contains(keywords, fmt::format(" {} ", identifier)) ? "@" : "", identifier);
}

bool is_int(std::string_view text) {
    const auto number = parse_integer(text);
    return number && std::in_range<std::int32_t>(*number) && std::to_string(*number) == text;
}

std::optional<std::vector<std::string>> arguments_behind(std::string_view list) {
    if (!list.starts_with('(')) return std::nullopt;
    std::vector<std::string> literals;
    do {
        list.remove_prefix(1);
        const bool quoted = list.starts_with('"');
        const std::string_view word =
            list.substr(0, quoted ? plain_string_at(list) : list.find_first_of(",)"));
        if (word == "True" || word == "False") {
            literals.emplace_back(word == "True" ? "true" : "false");
        } else if (quoted ? !word.empty() : is_int(word)) {
            literals.emplace_back(word);
        } else {
            return std::nullopt;
        }
        list.remove_prefix(word.size());
    } while (list.starts_with(','));
    return list == ")" ? std::optional(std::move(literals)) : std::nullopt;
}

std::optional<std::vector<std::string>> types_behind(std::string_view list) {
    if (!list.starts_with('<') || !list.ends_with('>')) return std::nullopt;
    std::vector<std::string> types;
    for (const std::string_view name : parts_of(list.substr(1, list.size() - 2), ',')) {
        const auto* known = std::ranges::find(type_keywords, name, [](const auto& t) { return t.first; });
        if (known == type_keywords.end()) return std::nullopt;
        types.push_back(fmt::format("typeof({})", known->second));
    }
    return types;
}

std::vector<std::string_view> parts_of(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; end != npos; text.remove_prefix(std::min(text.size(), end + 1))) {
        end = text.find(separator);
        parts.push_back(text.substr(0, end));
    }
    return parts;
}

}  // namespace testtape::csharp
