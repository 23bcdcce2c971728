#pragma once

#include <future>
#include <string>

#include "recorder/input/byte_stream.hpp"

namespace testtape {

/// The bytes of another stream. Once that proves long, a second core reads, unpacks and decodes its next
/// chunk while the caller works on this one.
class ReadAhead final : public ByteStream {
public:
    /// Nobody else may use `source` while this exists.
    explicit ReadAhead(ByteStream& source) : source_(&source) {}

    std::size_t read(std::span<char> out) override;

private:
    void begin_next();

    ByteStream* source_;
    std::size_t read_directly_ = 0;
    std::string chunk_;
    std::string_view unread_;
    std::string spare_;
    std::future<std::size_t> next_;  ///< Fills `spare_`, so it is destroyed first.
};

}  // namespace testtape
