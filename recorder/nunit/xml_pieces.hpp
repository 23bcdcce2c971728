#pragma once

#include <cstdint>
#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "recorder/input/cursor.hpp"
#include "recorder/nunit/bare_tag.hpp"

namespace testtape::nunit {

/// A part of a document from the NUnit engine. Its node and text last until the next piece is read.
struct Piece {
    enum class Kind : std::uint8_t {
        enter,    ///< A `test-run` or `test-suite`, with the children that come before its first test.
        leave,    ///< The end of the one last entered.
        element,  ///< Any other element, whole. It has no node until it is parsed.
        damaged,  ///< Text that is not well-formed.
        broken,   ///< The text ended, or the dump's envelope went on, with suites still open.
        done,
    };
    Kind kind = Kind::done;
    pugi::xml_node node;
    std::string_view text;
    std::uint32_t line = 0;
    const BareTag* bare = nullptr;  ///< In place of the node, for most tests.

    [[nodiscard]] std::string_view name() const { return bare != nullptr ? bare->name() : node.name(); }

    /// The line on which a child of `node` starts.
    [[nodiscard]] std::uint32_t line_of(pugi::xml_node child) const;
};

/// Cuts a document into pieces that are each well-formed, for pugixml. A tree of any size is thus read in
/// constant memory, and damage costs only the piece that it is in. It also finds where a document ends, which
/// the envelope's closing tag cannot tell: a test may print that tag.
class XmlPieces {
public:
    /// Starts on the document at the cursor.
    void start(Cursor& text);
    Piece next();

    /// Gives an `element` its node or its bare tag, or finds it `damaged`. `closing_name` is of an end tag
    /// that its text lacks.
    Piece parse(const Piece& piece, std::string_view closing_name = {});

private:
    Piece open(std::string_view name);

    std::size_t end_of_element(std::size_t start);
    std::size_t end_of_markup(std::size_t start);
    std::string_view tag_at(std::size_t offset);

    Cursor* text_ = nullptr;
    std::size_t depth_ = 0;
    bool started_ = false;
    bool leave_next_ = false;
    bool root_is_run_ = false;
    BareTag bare_;
    std::string scratch_;
    pugi::xml_document document_;
};

}  // namespace testtape::nunit
