#include "recorder/results/names.hpp"

#include <unicode/unistr.h>

#include "engine/support/escapes.hpp"
#include "engine/support/text.hpp"

namespace testtape::results {

void join_surrogates(std::string& name) {
    constexpr std::size_t unit_size = 6;
    const auto unit_at = [&](std::size_t at) {
        return hex_escape_at(std::string_view(name).substr(at), "\\u", 4).value_or(0);
    };
    std::string joined;
    std::size_t copied = 0;
    for (auto at = name.find('\\'); at != npos; at = name.find('\\', std::max(at + 1, copied))) {
        if (!U16_IS_LEAD(unit_at(at)) || !U16_IS_TRAIL(unit_at(at + unit_size))) continue;
        joined.append(name, copied, at - copied);
        icu::UnicodeString(U16_GET_SUPPLEMENTARY(unit_at(at), unit_at(at + unit_size))).toUTF8String(joined);
        copied = at + 2 * unit_size;
    }
    if (copied > 0) name = joined.append(name, copied);
}

void unescape_xunit(std::string& text) {
    constexpr std::string_view letters = "abfnrtv\"\\";
    constexpr std::string_view characters = "\a\b\f\n\r\t\v\"\\";
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '"') return;
        if (text[at] != '\\') {
            plain += text[at];
        } else if (const auto found = letters.find(text[++at]); found != npos) {
            plain += characters[found];
        } else if (text[at] == '0' || text[at] == 'x') {
            plain.append({'\\', text[at]});  // What these stand for is no text.
        } else {
            return;
        }
    }
    text = std::move(plain);
}

bool names_assembly(std::string_view name) {
    const std::string_view end = name.substr(std::min(name.rfind('.'), name.size()));
    return equal_ignoring_case(end, ".dll") || equal_ignoring_case(end, ".exe");
}

}  // namespace testtape::results
