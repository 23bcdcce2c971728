#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <pugixml.hpp>
#include <span>
#include <string_view>

#include "recorder/input/cursor.hpp"
#include "recorder/results/report.hpp"

// A result file is a tree of records, such as suites and test cases. Each record is cut out of the one around
// it and parsed by itself. So the file's tree is never in memory, and damage costs only the record that it is
// in.

namespace testtape::results {

/// The line on which some markup of a record starts.
struct Mark {
    std::size_t offset = 0;
    std::uint32_t line = 0;
};

/// It lasts for one call of a Reader, which may change the node.
struct Record {
    std::string_view name;
    pugi::xml_node node;
    std::uint32_t line = 0;
    std::size_t depth = 0;  ///< 0 for the root.
    /// The line of its end tag; 0 if the file lacks that.
    std::uint32_t end_line = 0;
    /// If not, the node has only what stands before the damage, and what it lacks says nothing.
    bool whole = true;
    std::span<const Mark> marks;

    /// The line of an element within the node, or the record's own for an empty handle.
    [[nodiscard]] std::uint32_t line_of(pugi::xml_node element) const;
};

enum class Role : std::uint8_t {
    detail,  ///< Stays in the record around it.
    leaf,    ///< A record that holds no others.
    branch,
};

/// Knows one format, and reads one document. The root is a branch.
class Reader {
public:
    Reader() = default;
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    Reader(Reader&&) = delete;
    Reader& operator=(Reader&&) = delete;
    virtual ~Reader() = default;

    [[nodiscard]] virtual Role role_of(std::string_view name) const = 0;

    /// A branch starts. Its node has only the attributes.
    virtual void open(const Record& record) = 0;

    /// A record ends, if only because the file does. Its node has the attributes and the details.
    virtual void close(const Record& record) = 0;
};

using MakeReader = std::unique_ptr<Reader> (*)(Report& report);

/// Reads each document in the text, the first of which `recognises` has accepted.
void read_documents(Cursor& text, SourceId source, EventSink& sink, bool (*recognises)(std::string_view),
                    MakeReader make_reader);

/// Format::read for a Reader.
template <class R>
void read_with(Cursor& text, SourceId source, EventSink& sink) {
    read_documents(text, source, sink, R::recognises,
                   [](Report& report) -> std::unique_ptr<Reader> { return std::make_unique<R>(report); });
}

}  // namespace testtape::results
