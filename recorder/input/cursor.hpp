#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "recorder/input/byte_stream.hpp"

namespace testtape {

/// `starts_with`, for the inner loops of readers: with a literal, it compiles to a comparison of integers.
[[gnu::always_inline]] inline bool begins(std::string_view text, std::string_view start) {
    return text.size() >= start.size() &&
           (start.empty() || std::memcmp(text.data(), start.data(), start.size()) == 0);
}

/// A position in a stream, with as much look-ahead as is asked for. Offsets count from the position. A view
/// is valid until the next call that looks further ahead. Looking past `limit` bytes throws Error.
class Cursor final : public ByteStream {
public:
    static constexpr std::size_t npos = std::string_view::npos;
    static constexpr std::size_t default_limit = std::size_t{64} << 20U;

    explicit Cursor(ByteStream& stream, std::size_t limit = default_limit)
        : stream_(&stream), limit_(limit) {}

    /// Forgets what is buffered, for a stream that has more to give after its end.
    void restart(std::uint32_t line);

    /// At least `size` bytes, unless the stream ends sooner.
    [[gnu::always_inline]] std::string_view ahead(std::size_t size) {
        while (end_ - begin_ < size && fill()) {
        }
        return buffered();
    }

    /// All that is left.
    std::string_view rest() { return ahead(npos); }

    bool at_end() { return ahead(1).empty(); }

    [[gnu::always_inline]] bool at(std::string_view text, std::size_t offset = 0) {
        const auto seen = ahead(offset + text.size());
        return seen.size() >= offset && begins({seen.data() + offset, seen.size() - offset}, text);
    }

    /// npos if the stream ends first.
    std::size_t find(std::string_view text, std::size_t offset = 0);

    /// Moves past `size` bytes, or to the end, and gives them.
    std::string_view take(std::size_t size);

    /// Moves past `text` if it is next.
    [[gnu::always_inline]] bool skip(std::string_view text) {
        const bool next = at(text);
        if (next) begin_ += text.size();
        return next;
    }

    void skip_blanks();

    /// Of the position, from 1.
    std::uint32_t line();

    std::size_t read(std::span<char> out) override;

private:
    [[nodiscard]] std::string_view buffered() const { return {buffer_.data() + begin_, end_ - begin_}; }
    bool fill();

    ByteStream* stream_;
    std::size_t limit_;
    std::vector<char> buffer_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
    std::size_t counted_ = 0;  ///< line_ is the line of this byte.
    std::uint32_t line_ = 1;
    bool ended_ = false;
};

}  // namespace testtape
