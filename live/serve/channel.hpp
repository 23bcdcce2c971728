#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <string_view>

#include "live/os/streams.hpp"
#include "recorder/input/frames.hpp"

namespace testtape {

/// Frames on standard input and output, both of which it takes for itself. Making one throws Error.
class Channel {
public:
    static constexpr std::size_t message_limit = std::size_t{16} << 20U;

    /// Nothing at the end of input. After a fault, it gives no other until a message has come.
    std::optional<Frame> receive();

    /// For any thread.
    void send(std::string_view text);

private:
    ProtocolStreams streams_;
    Cursor bytes_{streams_};
    bool lost_ = false;
    std::mutex sending_;
};

}  // namespace testtape
