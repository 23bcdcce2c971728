#pragma once

#include <cstdint>

#include "engine/support/database.hpp"

namespace testtape::tape {

/// Of the rows of `sources`, `sessions` and `runs`, as docs/tape-format.md specifies it.
std::int64_t catalog_checksum(Database& tape);

}  // namespace testtape::tape
