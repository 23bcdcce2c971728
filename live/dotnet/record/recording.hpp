#pragma once

#include <filesystem>
#include <functional>
#include <set>

#include "live/dotnet/target.hpp"
#include "live/recorded.hpp"

namespace testtape::dotnet {

struct RecordOptions {
    std::filesystem::path tape;  ///< It is replaced.
    bool light = false;          ///< No dump and no discovery.
    Listener progress;
    Listener warning;  ///< What the recorder could not do.
    /// Adds the files that help to read the results of the assemblies that ran.
    std::function<void(const std::set<std::filesystem::path>& assemblies, EventSink& tape)> keep_companions;
};

/// Runs the user's command, and records the test runs that it starts. A failure of the recorder is only a
/// warning. Throws Error if no process can be started.
Recorded record(const CommandLine& command, const RecordOptions& options);

}  // namespace testtape::dotnet
