#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzers/export/writers.hpp"

namespace testtape::exports {

/// Without their ends, which may be CRLF. There is none after a last line end.
std::vector<std::string_view> every_line_of(std::string_view text);

/// Like `printable`, and keeps lines and tabs. XML 1.0 has no way to write the other control characters.
std::string printable_lines(std::string_view text);

/// Printable, on one line, and with no meaning in XML or HTML, whether as content or in double quotes.
std::string as_markup(std::string_view text);

/// Writes a document as it is told, with no tree of it. Names must outlive their elements.
class XmlWriter {
public:
    struct Attribute {
        std::string_view name;
        std::optional<std::string> value;  ///< Without one, the attribute is left out.
    };
    using Attributes = std::initializer_list<Attribute>;

    explicit XmlWriter(const Write& write);

    void open(std::string_view name, Attributes attributes = {});
    void close();

    /// An element with nothing in it but text.
    void leaf(std::string_view name, Attributes attributes, std::string_view text = {});

private:
    void begin_tag(std::string_view name, Attributes attributes);

    const Write* write_;
    std::vector<std::string_view> open_;
    bool childless_ = false;  ///< The last start tag still lacks its `>`.
};

}  // namespace testtape::exports
