#pragma once

#include <cstdint>
#include <optional>

namespace testtape::run {

/// The bytes that a new process could take, on Linux also within a container's limit.
std::optional<std::uint64_t> available_memory();

}  // namespace testtape::run
