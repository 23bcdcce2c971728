#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace testtape::tape {

/// The four bytes of the SQLite header that tape.sql sets.
inline constexpr std::string_view application_id = "TAPE";

/// The format that this build writes, and the newest that it knows in full.
inline constexpr std::int64_t format = 1;

/// The oldest reader that gets everything it knows right in a tape from this build.
inline constexpr std::int64_t oldest_reader = 1;

/// A block that would be larger than this after decompression is neither written nor read.
inline constexpr std::size_t block_size_limit = std::size_t{256} << 20U;

}  // namespace testtape::tape
