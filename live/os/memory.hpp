#pragma once

#include <cstdint>
#include <optional>

namespace testtape::run {

/// The bytes that a new process could take, also within a container's limit. Known on Linux alone.
std::optional<std::uint64_t> available_memory();

}  // namespace testtape::run
