#include "recorder/input/byte_stream.hpp"

#include <cerrno>
#include <system_error>

#include "engine/contracts/error.hpp"

namespace testtape {

std::size_t FileStream::read(std::span<char> out) {
    const std::size_t size = std::fread(out.data(), 1, out.size(), file_);
    if (std::ferror(file_) != 0) throw Error("cannot be read: " + std::generic_category().message(errno));
    return size;
}

std::size_t MemoryStream::read(std::span<char> out) {
    const std::size_t size = rest_.copy(out.data(), out.size());
    rest_.remove_prefix(size);
    return size;
}

}  // namespace testtape
