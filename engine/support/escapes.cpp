#include "engine/support/escapes.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>

#include "engine/support/text.hpp"

namespace testtape {
namespace {

constexpr std::string_view entity_marks = "&<>\"'";
constexpr std::array<std::string_view, entity_marks.size()> entities = {"&amp;", "&lt;", "&gt;", "&quot;",
                                                                        "&apos;"};

}  // namespace

std::optional<std::uint32_t> parse_code(std::string_view digits, int base) {
    std::uint32_t code = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), code, base);
    if (error != std::errc{} || end != digits.data() + digits.size()) return std::nullopt;
    return code;
}

std::optional<std::uint32_t> hex_escape_at(std::string_view text, std::string_view lead, std::size_t digits) {
    if (text.size() < lead.size() + digits || !text.starts_with(lead)) return std::nullopt;
    return parse_code(text.substr(lead.size(), digits), 16);
}

std::string percent_encoded(char byte) { return fmt::format("%{:02X}", static_cast<unsigned char>(byte)); }

std::string percent_decoded(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        const auto byte = hex_escape_at(text, "%", 2);
        plain += byte ? static_cast<char>(*byte) : text.front();
        text.remove_prefix(byte ? 3 : 1);
    }
    return plain;
}

std::optional<Reference> entity_at(std::string_view text) {
    for (std::size_t i = 0; i < entities.size(); ++i) {
        if (text.starts_with(entities[i]))
            return Reference{static_cast<std::uint32_t>(entity_marks[i]), entities[i].size()};
    }
    return std::nullopt;
}

std::optional<Reference> reference_at(std::string_view text) {
    constexpr std::size_t longest = 12;
    if (!text.starts_with("&#")) return entity_at(text);
    const std::size_t start = text.starts_with("&#x") ? 3 : 2;
    const std::size_t end = text.substr(0, longest).find(';');
    if (end == npos) return std::nullopt;
    const auto code = parse_code(text.substr(start, end - start), start == 3 ? 16 : 10);
    return code ? std::optional(Reference{*code, end + 1}) : std::nullopt;
}

std::string without_entities(std::string_view xml) {
    std::string text;
    while (!xml.empty()) {
        const auto entity = entity_at(xml);
        text += entity ? static_cast<char>(entity->code) : xml.front();
        xml.remove_prefix(entity ? entity->size : 1);
    }
    return text;
}

std::string with_entities(std::string_view text, std::string_view marks) {
    std::string xml;
    for (auto at = text.find_first_of(marks); at != npos; at = text.find_first_of(marks)) {
        xml.append(text.substr(0, at)).append(entities.at(entity_marks.find(text[at])));
        text.remove_prefix(at + 1);
    }
    return xml.append(text);
}

}  // namespace testtape
