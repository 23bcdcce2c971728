#include "engine/secrets/spellings.hpp"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "engine/support/escapes.hpp"
#include "engine/support/text.hpp"

namespace testtape::secrets {
namespace {

using Ends = std::vector<std::size_t>;

struct Character {
    std::string_view bytes;
    std::uint32_t code = 0;
};

Character first_character(std::string_view text) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    std::size_t size = 0;
    UChar32 code = 0;
    U8_NEXT_OR_FFFD(bytes, size, text.size(), code);
    return {text.substr(0, size), static_cast<std::uint32_t>(code)};
}

/// After `\u`, `\x` or a bare backslash, of which each further layer of quoting adds more.
void after_backslashes(std::string_view text, std::size_t at, const Character& character, Ends& ends) {
    constexpr std::size_t most_backslashes = 8;
    constexpr std::string_view controls = "\n\r\t";
    const std::size_t control = character.bytes.size() == 1 ? controls.find(character.bytes) : npos;
    for (const std::size_t first = at; at - first < most_backslashes && text.substr(at, 1) == "\\";) {
        const std::string_view rest = text.substr(++at);
        if (rest.starts_with(character.bytes)) ends.push_back(at + character.bytes.size());
        if (control != npos && rest.starts_with(std::string_view("nrt")[control])) ends.push_back(at + 1);
        if (hex_escape_at(rest, "x", 2) == character.code) ends.push_back(at + 3);
        if (hex_escape_at(rest, "U", 8) == character.code) ends.push_back(at + 9);
        const auto unit = hex_escape_at(rest, "u", 4);
        if (unit == character.code) ends.push_back(at + 5);
        if (character.code > 0xFFFFU && unit == U16_LEAD(character.code)) {
            const std::size_t second = std::min(text.find_first_not_of('\\', at + 5), text.size());
            if (hex_escape_at(text.substr(second), "u", 4) == U16_TRAIL(character.code))
                ends.push_back(second + 5);
        }
    }
}

/// `&lt;` and `&#60;`, whose ampersand may itself be escaped.
void after_entity(std::string_view text, std::size_t at, const Character& character, Ends& ends) {
    constexpr std::size_t longest_entity = 9;
    const std::size_t backslashes = std::min(text.find_first_not_of('\\', at), text.size()) - at;
    if (backslashes > 0 && text.substr(at + backslashes).starts_with("u0026")) {
        at += backslashes + 5;
    } else if (text.substr(at, 1) == "&") {
        ++at;
    } else {
        return;
    }
    const std::string named = with_entities(character.bytes, "&<>\"'");
    for (std::string_view name = "amp"; name == "amp"; at += name.size() + 1) {
        const std::size_t size = text.substr(at, longest_entity).find(';');
        if (size == npos) return;
        name = text.substr(at, size);
        const bool is_it = name.starts_with("#x") ? parse_code(name.substr(2), 16) == character.code
                           : name.starts_with('#')
                               ? parse_code(name.substr(1), 10) == character.code
                               : named.size() > 2 && named.substr(1, named.size() - 2) == name;
        if (is_it) ends.push_back(at + size + 1);
    }
}

void after_percent_signs(std::string_view text, std::size_t at, const Character& character, Ends& ends) {
    if (character.bytes == " " && text.substr(at, 1) == "+") ends.push_back(at + 1);
    for (const char byte : character.bytes) {
        if (hex_escape_at(text.substr(at), "%", 2) != static_cast<unsigned char>(byte)) return;
        at += 3;
    }
    ends.push_back(at);
}

/// Whether the text ends with an escape such as `\n`, `\u0022` or `%20`, whose letters are no word.
bool ends_with_escape(std::string_view text) {
    const auto last = [&](std::size_t size) {
        return text.substr(text.size() - std::min(size, text.size()));
    };
    return last(2) == "\\n" || last(2) == "\\r" || last(2) == "\\t" || hex_escape_at(last(6), "\\u", 4) ||
           hex_escape_at(last(3), "%", 2);
}

}  // namespace

std::optional<std::size_t> end_of_spelling(std::string_view text, std::size_t at, std::string_view value) {
    for (; !value.empty() && is_plain(value.front()); value.remove_prefix(1), ++at) {
        if (at == text.size() || text[at] != value.front()) return std::nullopt;
    }
    // A backslash or an ampersand may be itself or begin an escape, so each reading is followed.
    Ends ends = {at};
    while (!value.empty() && !ends.empty()) {
        const Character character = first_character(value);
        value.remove_prefix(character.bytes.size());
        Ends next;
        for (const std::size_t end : ends) {
            if (text.substr(end).starts_with(character.bytes)) next.push_back(end + character.bytes.size());
            if (is_plain(character.bytes.front())) continue;
            after_backslashes(text, end, character, next);
            after_entity(text, end, character, next);
            after_percent_signs(text, end, character, next);
        }
        std::ranges::sort(next);
        next.erase(std::ranges::unique(next).begin(), next.end());
        ends = std::move(next);
    }
    return ends.empty() ? std::nullopt : std::optional(ends.back());
}

bool starts_token(std::string_view text, std::size_t at) {
    if (at == 0 || ends_with_escape(text.substr(0, at))) return true;
    const char before = text[at - 1];
    if (before == '.') return at == 1 || !is_plain(text[at - 2]);
    return !is_plain(before) && before != '/' && before != '\\';
}

bool ends_token(std::string_view text, std::size_t at) {
    if (at == text.size()) return true;
    if (is_plain(text[at])) return false;
    if (at + 1 == text.size() || !is_plain(text[at + 1])) return true;
    return text[at] == '\\' ? contains("nrtu", text.substr(at + 1, 1)) : text[at] != '.' && text[at] != '/';
}

}  // namespace testtape::secrets
