#include <algorithm>
#include <array>
#include <cctype>

#include "engine/support/escapes.hpp"
#include "engine/support/text.hpp"
#include "replay/nunit/filters/translation.hpp"

namespace testtape::nunit {
namespace {

constexpr std::string_view property = "FullyQualifiedName";

/// The first of `characters` from `at` that no backslash protects.
std::size_t find_unescaped(std::string_view text, std::string_view characters, std::size_t at = 0) {
    for (; at < text.size(); ++at) {
        if (text[at] == '\\') {
            ++at;
        } else if (characters.find(text[at]) != npos) {
            return at;
        }
    }
    return npos;
}

bool is_one_group(std::string_view text) {
    if (!text.starts_with('(')) return false;
    std::size_t at = 0;
    for (int depth = 1; depth > 0; depth += text[at] == '(' ? 1 : -1) {
        at = find_unescaped(text, "()", at + 1);
        if (at == npos) return false;
    }
    return at + 1 == text.size();
}

/// The adapter looks for this anywhere, inside values too.
bool mentions_other_property(std::string_view text) {
    for (const std::string_view other : {"TestCategory", "Priority", "Name"}) {
        for (auto at = text.find(other); at != npos; at = text.find(other, at + 1)) {
            const auto before = at == 0 ? npos : text.find_last_not_of(blanks, at - 1);
            const auto after = text.find_first_not_of(blanks, at + other.size());
            if ((before == npos || contains("|&!(", text.substr(before, 1))) && after != npos &&
                contains("=!~", text.substr(after, 1))) {
                return true;
            }
        }
    }
    return false;
}

/// The adapter decodes HTML entities first, so that a name which holds the text of one is changed.
std::string html_decoded(std::string_view value) {
    const auto in_name = [](unsigned char c) { return c == '#' || std::isalnum(c) != 0; };
    for (auto at = value.find('&'); at != npos; at = value.find('&', at + 1)) {
        const std::string_view rest = value.substr(at + 1);
        const auto end = std::ranges::find_if_not(rest, in_name);
        if (end != rest.begin() && end != rest.end() && *end == ';' && !entity_at(value.substr(at)))
            throw Unpredictable(
                "a real run: the adapter may take a part of a selected name for an HTML entity");
    }
    return without_entities(value);
}

std::string name_in(std::string_view value, const Release& adapter) {
    if (!adapter.has(Trait::keeps_escaped_bars)) value = value.substr(0, value.find('|'));
    const std::string text = html_decoded(value);
    std::string name;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\\') ++at;
        if (at < text.size()) name += text[at];
    }
    return replaced(replaced(name, "\\(", "("), "\\)", ")");
}

}  // namespace

std::optional<std::vector<std::string>> names_in_filter(std::string_view filter, const Release& adapter) {
    std::string_view list = trim(filter);
    for (std::size_t depth = 1; is_one_group(list); ++depth) {
        check_filter_depth(depth);
        list = trim(list.substr(1, list.size() - 2));
    }
    if (find_unescaped(list, "&") != npos || mentions_other_property(list)) return std::nullopt;
    std::vector<std::string_view> values;
    for (std::size_t start = 0; start <= list.size();) {
        const std::size_t end = std::min(find_unescaped(list, "|", start), list.size());
        const std::string_view clause = trim(list.substr(start, end - start));
        const std::string_view rest = trim(clause.substr(std::min(property.size(), clause.size())));
        if (!clause.starts_with(property) || !rest.starts_with('=') || rest.size() == 1) return std::nullopt;
        values.push_back(trim(rest.substr(1)));
        start = end + 1;
    }
    std::vector<std::string> names;
    names.reserve(values.size());
    for (const std::string_view value : values) names.push_back(name_in(value, adapter));
    return names;
}

}  // namespace testtape::nunit
