#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "recorder/input/cursor.hpp"

// Just enough of XML to cut a file into parts for pugixml, whether it is well-formed or not.

namespace testtape::results {

struct Token {
    enum class Kind : std::uint8_t {
        text,
        verbatim,  ///< CDATA, a comment or a processing instruction.
        start,
        empty,  ///< A start tag that ends its element too.
        end,
        broken,  ///< A tag that lacks its end, or a `<` that starts none.
    };
    Kind kind = Kind::text;
    std::string_view text;
    std::string_view name;  ///< Of a tag.
};

/// Takes a token from a text that is not at its end.
Token take_token(Cursor& text);

/// The name in the start tag or end tag that `text` starts with; empty if there is none.
std::string_view tag_name(std::string_view text);

/// `head` from its root element on; empty if it has none. A short title may stand above the XML. Prose and
/// source code that only quote some have more lines above it, or have it in the middle of a line.
std::string_view from_root(std::string_view head);

/// The offset of the first character or reference that XML forbids, or npos. Those that no string can hold
/// are replaced by U+FFFD.
std::size_t mend_characters(std::string& text, bool has_references);

}  // namespace testtape::results
