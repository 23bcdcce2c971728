#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace testtape {

/// One zstd frame.
std::string compressed(std::string_view bytes, int level);

/// Throws Error unless the frame holds exactly `size` bytes.
std::string decompressed(std::string_view frame, std::size_t size);

}  // namespace testtape
