#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace testtape::tape {

/// The four bytes of the SQLite header that tape.sql sets.
inline constexpr std::string_view application_id = "TAPE";

/// The newest format that this build knows in full.
inline constexpr std::int64_t format = 2;

/// The format of a closed tape from this build, and the oldest reader that gets all of it right.
inline constexpr std::int64_t closed_format = 1;

/// Likewise for a tape that is still open, whose commits follow its database.
inline constexpr std::int64_t open_format = 2;

/// A block that would be larger than this after decompression is neither written nor read.
inline constexpr std::size_t block_size_limit = std::size_t{256} << 20U;

}  // namespace testtape::tape
