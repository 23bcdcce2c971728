#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace testtape::console {

/// What a build server says of a line, in its prefix.
enum class Mark : std::uint8_t {
    none,
    command,  ///< It started this command, and shows the arguments as the program got them.
    step,     ///< Another step of the build begins or ends.
    debug,    ///< The line is the server's own.
};

/// A line as the program wrote it.
struct Line {
    std::string text;  ///< Without the blanks around it.
    int indent = 0;
    int trailing = 0;  ///< The blanks at its end.
    Mark mark = Mark::none;
    std::uint32_t number = 0;
    bool after_blank = false;

    /// In columns, with its blanks.
    [[nodiscard]] std::size_t width() const;
};

/// Takes off colours, cursor movements, timestamps, and the prefixes of build servers, containers and IDEs.
Line undecorated(std::string_view raw);

}  // namespace testtape::console
