#pragma once

#include <cstdio>
#include <string_view>

#include "recorder/input/byte_stream.hpp"

namespace testtape {

/// Gives errno, or 0. A pipe whose reader has gone gives EPIPE, and raises no signal.
int write_whole(std::FILE* stream, std::string_view bytes);

bool is_terminal(std::FILE* stream);

/// Takes standard input and output for a protocol: whatever else the process or its children print goes to
/// standard error, and they have no input. From then on SIGPIPE no longer ends the process.
class ProtocolStreams final : public ByteStream {
public:
    /// Throws Error.
    ProtocolStreams();
    ~ProtocolStreams() override;

    std::size_t read(std::span<char> out) override;

    /// What a client that has gone cannot take is dropped, and raises SIGPIPE.
    void write(std::string_view bytes) const;

private:
    int input_;
    int output_;
};

}  // namespace testtape
