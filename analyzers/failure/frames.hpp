#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Reads stack traces, in the form of .NET and in those of Python.

namespace testtape::failure {

/// What the trace leaves out stays empty.
struct Frame {
    std::string file;
    std::uint32_t line = 0;
    /// `Shop.Cart.Add`, or for a script `add`. A lambda or an async method's state machine counts as the
    /// method that it is written in.
    std::string method;

    /// `src/Cart.cs:14`, which terminals and editors make a link of.
    [[nodiscard]] std::string place() const;
};

/// `at Shop.Cart.Add(Int32 n) in /src/Cart.cs:line 7`, whose words may be in any language, or
/// `/src/Cart.cs(7,0): at Shop.Cart.Add(Int32 n)`. The line is trimmed.
std::optional<Frame> managed_frame_in(std::string_view line);

/// Those that name a line of a file, each once and the innermost first. Of a very deep stack, only its two
/// ends.
std::vector<Frame> frames_in(std::string_view stack);

}  // namespace testtape::failure
