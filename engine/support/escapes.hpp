#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Notations for a character that several formats share.

namespace testtape {

/// Nothing unless the whole text is a number in this base, with no sign.
std::optional<std::uint32_t> parse_code(std::string_view digits, int base);

/// The number that `text` starts with, if that is `lead` and then `digits` hexadecimal digits, as in `%2C`.
std::optional<std::uint32_t> hex_escape_at(std::string_view text, std::string_view lead, std::size_t digits);

/// `%2C` for a comma.
std::string percent_encoded(char byte);

/// A comma for each `%2C`. A percent sign without two digits stays.
std::string percent_decoded(std::string_view text);

struct Reference {
    std::uint32_t code = 0;
    std::size_t size = 0;
};

/// The one of XML's five entities that `text` starts with, such as `&lt;`.
std::optional<Reference> entity_at(std::string_view text);

/// The same, or a character's number, such as `&#60;` or `&#x3C;`.
std::optional<Reference> reference_at(std::string_view text);

/// With the character for each of XML's five entities.
std::string without_entities(std::string_view xml);

/// With XML's entity for each of `marks`, which are some of `&<>"'`.
std::string with_entities(std::string_view text, std::string_view marks);

}  // namespace testtape
