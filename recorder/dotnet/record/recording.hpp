#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>

#include "recorder/dotnet/target.hpp"
#include "recorder/process/foreground.hpp"

namespace testtape::dotnet {

struct RecordOptions {
    std::filesystem::path tape;  ///< It is replaced.
    bool light = false;          ///< No dump and no discovery.
    Listener progress;
    Listener warning;  ///< What the recorder could not do.
};

struct Recorded {
    Ending ending;
    std::string tape;       ///< Its bytes, also if the file could not take them.
    bool written = false;   ///< The file is whole.
    bool followed = false;  ///< The test runners were told to log, and no fault of ours lost their logs.
    bool has_logs = false;
    std::optional<std::chrono::duration<double>> discovery;  ///< Its time, if there was one.
};

/// Runs the user's command, and records the test runs that it starts. A failure of the recorder is only a
/// warning. Throws Error if no process can be started.
Recorded record(const CommandLine& command, const RecordOptions& options);

}  // namespace testtape::dotnet
