#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "recorder/mtp/node.hpp"

// The binary messages that a test application sends to `dotnet test`, from release 1.7 of the platform on.
// No other file knows their bytes.

namespace testtape::mtp {

struct PipeMessage {
    enum class Kind : std::uint8_t { other, handshake, session_start, session_end };

    Kind kind = Kind::other;
    bool retries = false;  ///< Of a handshake: the process runs failed tests again, in others.
    /// A test has only its uid and its display name.
    std::vector<Node> nodes;
    std::string answer;  ///< That the application waits for.
};

/// Moves past the next message; nothing if it has not all come yet. Throws Error for bytes that are none.
std::optional<PipeMessage> take_pipe_message(std::string_view& bytes);

}  // namespace testtape::mtp
