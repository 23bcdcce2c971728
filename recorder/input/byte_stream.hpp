#pragma once

#include <cstddef>
#include <cstdio>
#include <span>
#include <string_view>

namespace testtape {

class ByteStream {
public:
    ByteStream() = default;
    ByteStream(const ByteStream&) = delete;
    ByteStream& operator=(const ByteStream&) = delete;
    ByteStream(ByteStream&&) = delete;
    ByteStream& operator=(ByteStream&&) = delete;
    virtual ~ByteStream() = default;

    /// Fills some of `out`, which is not empty, and returns how much: 0 only at the end. Throws Error.
    virtual std::size_t read(std::span<char> out) = 0;
};

/// Reads a file that someone else owns.
class FileStream final : public ByteStream {
public:
    explicit FileStream(std::FILE* file) : file_(file) {}
    std::size_t read(std::span<char> out) override;

private:
    std::FILE* file_;
};

/// Reads bytes that someone else owns.
class MemoryStream final : public ByteStream {
public:
    explicit MemoryStream(std::string_view bytes) : rest_(bytes) {}
    std::size_t read(std::span<char> out) override;

private:
    std::string_view rest_;
};

}  // namespace testtape
