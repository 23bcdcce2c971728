#include "replay/reqnroll/names.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "engine/support/text.hpp"

namespace testtape::reqnroll {
namespace {

/// Takes it off the front of `text`, which starts with its quote.
std::string take_quoted_argument(std::string_view& text) {
    std::string value;
    std::size_t i = 1;
    for (; i < text.size() && text[i] != '"'; ++i) {
        constexpr std::string_view letters = "nrt";
        constexpr std::string_view meanings = "\n\r\t";
        const bool escape = text[i] == '\\' && i + 1 < text.size();
        if (escape) ++i;
        const auto known = escape ? letters.find(text[i]) : npos;
        value += known == npos ? text[i] : meanings[known];
    }
    text.remove_prefix(std::min(i + 1, text.size()));
    if (text.starts_with("···") || text.starts_with("...")) value += '\0';
    return value;
}

/// The generator's spelling of the Latin letters that are no letter with an accent.
std::u16string_view plain_spelling(UChar32 capital) {
    switch (capital) {
        case U'Æ': return u"AE";
        case U'Ð':
        case U'Đ': return u"D";
        case U'Ø': return u"O";
        case U'Ł': return u"L";
        case U'ß': return u"B";
        default: return {};
    }
}

}  // namespace

TestName test_name_of(const Test& test) {
    const std::string_view full = test.full_name.empty() ? test.name : test.full_name;
    const std::string_view bare = trim(full.substr(0, full.find('(')));
    const auto dot = bare.rfind('.');
    TestName name{test.class_name, std::string(trim(test.method_name.substr(0, test.method_name.find('('))))};
    if ((name.type.empty() || name.method.empty()) && dot != npos)
        name = {std::string(bare.substr(0, dot)), std::string(bare.substr(dot + 1))};
    if (!name.type.ends_with("Feature")) return {};
    name.shown = full.ends_with(')') || test.name.empty() ? full : test.name;
    return name;
}

std::vector<std::string> arguments_in(std::string_view shown, std::string_view title) {
    const auto titled = shown.find(title);
    const auto open = shown.find('(', titled <= shown.find('(') ? titled + title.size() : 0);
    if (open == npos || !shown.ends_with(')')) return {};
    std::string_view rest = shown.substr(open + 1, shown.size() - open - 2);
    std::vector<std::string> arguments;
    for (;;) {
        const auto mark = rest.find_first_of(",\"");
        const bool quoted = mark != npos && rest[mark] == '"' &&
                            (trim(rest.substr(0, mark)).empty() || rest.substr(0, mark).ends_with(": "));
        if (quoted) rest.remove_prefix(mark);
        arguments.push_back(quoted ? take_quoted_argument(rest)
                                   : std::string(trim(rest.substr(0, rest.find(',')))));
        const auto comma = rest.find(',');
        if (comma == npos) return arguments;
        rest.remove_prefix(comma + 1);
    }
}

std::string loose_key(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    auto parts = icu::UnicodeString::fromUTF8(text);
    if (const auto* decomposer = icu::Normalizer2::getNFDInstance(status))
        parts = decomposer->normalize(parts, status);
    icu::UnicodeString key;
    for (std::int32_t i = 0; i < parts.length(); i = parts.moveIndex32(i, 1)) {
        const UChar32 capital = u_toupper(parts.char32At(i));
        if (const auto plain = plain_spelling(capital); !plain.empty()) {
            for (const char16_t letter : plain) key.append(letter);
        } else if (u_isalnum(capital) != 0) {
            key.append(capital);
        }
    }
    std::string bytes;
    key.toUTF8String(bytes);
    return bytes;
}

}  // namespace testtape::reqnroll
