#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "recorder/input/cursor.hpp"
#include "recorder/mtp/node.hpp"
#include "recorder/vstest/protocol.hpp"

// The JSON-RPC messages of the server mode, as values. No other file knows their JSON.

namespace testtape::mtp {

struct Message {
    bool answers = false;  ///< It is the response to a request.
    bool refuses = false;  ///< And an error, which is among the notices.
    std::vector<Node> nodes;
    std::vector<vstest::Notice> notices;
};

/// The text with its headers before it.
std::string framed(std::string_view text);

/// The next frame's text, valid until the cursor is used again; nothing if the stream ends first. Throws
/// Error for headers that state no length up to longest_message.
std::optional<std::string_view> next_frame(Cursor& bytes);

/// Throws Error for text that is no message. One of an unknown method is empty.
Message decode(std::string_view text);

std::string initialize_request(std::string_view client, int process_id);

/// A filter is one of tree nodes, or empty.
std::string discovery_request(std::string_view filter);
std::string run_request(std::string_view filter);
std::string run_request(std::span<const Node> tests);
std::string exit_notification();

}  // namespace testtape::mtp
