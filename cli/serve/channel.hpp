#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "recorder/input/cursor.hpp"

namespace testtape::cli {

/// A message's text, or what is wrong with its frame.
struct Frame {
    std::string text;
    std::string fault;
};

/// Frames with Content-Length headers on standard input and output. It takes both for itself: whatever else
/// the process or its children print goes to standard error, and they have no input.
class Channel final : ByteStream {
public:
    static constexpr std::size_t message_limit = std::size_t{16} << 20U;

    /// Throws Error.
    Channel();
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    Channel(Channel&&) = delete;
    Channel& operator=(Channel&&) = delete;
    ~Channel() override;

    /// Nothing at the end of input. After a fault, it takes up the next Content-Length header.
    std::optional<Frame> receive();

    /// For any thread. What a client that has gone cannot take is dropped.
    void send(std::string_view text);

private:
    std::size_t read(std::span<char> out) override;
    std::optional<std::string> next_line();

    int input_;
    int output_;
    Cursor bytes_{*this};
    bool lost_ = false;  ///< A fault has been told, and no frame has begun since.
    std::mutex sending_;
};

}  // namespace testtape::cli
