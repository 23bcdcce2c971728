#include "engine/support/compression.hpp"

#include <zstd.h>

#include "engine/contracts/error.hpp"

namespace testtape {

std::string compressed(std::string_view bytes, int level) {
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    const auto size = ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), level);
    if (ZSTD_isError(size) != 0) throw Error(ZSTD_getErrorName(size));
    return frame.substr(0, size);
}

std::string decompressed(std::string_view frame, std::size_t size) {
    std::string bytes(size, '\0');
    if (ZSTD_decompress(bytes.data(), size, frame.data(), frame.size()) != size)
        throw Error("it does not decompress");
    return bytes;
}

}  // namespace testtape
