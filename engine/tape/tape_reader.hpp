#pragma once

#include <cstddef>
#include <string_view>

#include "engine/contracts/event.hpp"

namespace testtape::tape {

/// Whether a file that starts with these bytes is a tape. Give at least 72, or the whole file.
bool is_tape(std::string_view head);

/// Gives a tape's recording to `sink`, under the numbers that the sink hands out. The bytes are untrusted.
/// Returns how many events were skipped because their kind is from a newer writer. Throws Error for a damaged
/// tape, or one whose format is too new; the sink may by then have a part of it.
///
/// The batches of its sources get the numbers after `last_batch`, which it raises.
std::size_t read_tape(std::string_view image, EventSink& sink, std::uint32_t& last_batch);

}  // namespace testtape::tape
