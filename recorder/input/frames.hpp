#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "recorder/input/cursor.hpp"

// Messages with a Content-Length header, as in the Language Server Protocol. Lines may end in a line feed
// alone, and other headers are passed over.

namespace testtape {

/// For one message. It has all the output of a test, and so is about the most that a process can send.
inline constexpr std::size_t longest_message = std::size_t{2000} << 20U;

/// What a stream starts with.
struct FrameHead {
    std::size_t size = 0;             ///< Of the headers, or of bytes to pass over. 0 until more have come.
    std::optional<std::size_t> body;  ///< The length that the headers state.
    std::string fault;                ///< Why bytes are passed over, unless they are blanks.
};

/// After a fault, the bytes to pass over go up to the next Content-Length header.
FrameHead frame_head(std::string_view bytes, std::size_t longest_body);

/// A message's text, valid until the cursor is used again; or what is wrong with its frame.
struct Frame {
    std::string_view text;
    std::string fault;
};

/// Nothing if the stream ends first.
std::optional<Frame> take_frame(Cursor& bytes, std::size_t longest_body);

/// Each of `more_headers` ends in CRLF.
std::string with_content_length(std::string_view text, std::string_view more_headers = {});

}  // namespace testtape
