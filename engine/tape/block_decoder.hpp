#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "engine/contracts/event.hpp"

namespace testtape::tape {

/// Verifies one Block of events.fbs and gives its events to `take`, in order. Returns how many it skipped
/// because their kind is from a newer writer. Throws Error if the bytes are not such a block.
std::size_t decode_block(const std::string& bytes, const std::function<void(Event&)>& take);

}  // namespace testtape::tape
