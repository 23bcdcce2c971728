#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

// For the commands that are given no input.

namespace testtape {

/// As state_folder. But where that has no tapes, it is the nearest one above it in the repository that has.
std::filesystem::path state_to_read(const std::string& named);

/// Up to `most` tapes, the latest first, of those that `run` has left in the state folder and those in the
/// current folder, where `record` leaves its own. A named state folder is taken alone. Copies count once.
/// Throws Error, with what to do, if there is none.
std::vector<std::string> latest_tapes(std::size_t most, const std::string& named_state = "");

}  // namespace testtape
