#include "engine/support/escapes.hpp"

#include <fmt/format.h>

#include <charconv>

#include "engine/support/text.hpp"

namespace testtape {
namespace {

/// Empty for a character that has none.
std::string_view entity_for(char mark) {
    switch (mark) {
        case '&': return "&amp;";
        case '<': return "&lt;";
        case '>': return "&gt;";
        case '"': return "&quot;";
        case '\'': return "&apos;";
        default: return {};
    }
}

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

std::string with_entities(std::string_view text, std::string_view marks) {
    std::string xml;
    xml.reserve(text.size());
    for (const char c : text) {
        if (const std::string_view entity = entity_for(c); !entity.empty() && marks.find(c) != npos) {
            xml += entity;
        } else {
            xml += c;
        }
    }
    return xml;
}

}  // namespace testtape
