#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/contracts/event.hpp"
#include "recorder/input/cursor.hpp"

namespace testtape {

/// One of the two files of a log that was rotated.
struct LogPart {
    std::string log;  ///< The same for both.
    bool is_earlier = false;
};

/// A kind of text file that can be turned into events. Adding one takes a folder here and a line in cli/.
struct Format {
    /// Source::kind
    std::string_view kind;

    /// Decides by content alone, from the first 64 KiB as UTF-8 with line feeds.
    bool (*recognises)(std::string_view head);

    /// Adds at least one session. Throws Error, naming the line, only if nothing can be made of the file.
    void (*read)(Cursor& text, SourceId source, EventSink& sink);

    bool holds_runs = true;  ///< As against settings alone.

    /// For a log that rotates: which part a file may be, by its name and head. Two parts are read as one
    /// text.
    std::optional<LogPart> (*part_of)(std::string_view name, std::string_view head) = nullptr;

    /// For a file that no format knows by its head: a search further on, which may move `text` past a long
    /// start that says nothing. `named` is false for a file that was only found in a folder or an archive.
    bool (*finds)(Cursor& text, bool named) = nullptr;

    /// For a file in a folder that is of no known kind: whether its name shows that it was to be of this one,
    /// as when its writer died. Then `read_remains` states that its run is lost.
    bool (*owns)(std::string_view name, std::string_view head) = nullptr;
    void (*read_remains)(std::string_view reason, SourceId source, EventSink& sink) = nullptr;
};

}  // namespace testtape
