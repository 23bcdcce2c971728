#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "live/os/foreground.hpp"

namespace testtape {

/// What came of recording the user's command.
struct Recorded {
    Ending ending;
    std::string tape;       ///< Its bytes, also if the file could not take them.
    bool written = false;   ///< The file is whole.
    bool followed = false;  ///< The test runners were told to log, and no fault of ours lost their logs.
    bool has_logs = false;
    std::optional<std::chrono::duration<double>> discovery;  ///< Its time, if there was one.
};

}  // namespace testtape
