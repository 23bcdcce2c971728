#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>

#include "live/dotnet/vstest/client.hpp"
#include "live/os/child.hpp"
#include "recorder/mtp/node.hpp"

namespace testtape::mtp {

/// Runs a test application as `dotnet test` does. Unlike in server mode, its own options then choose the
/// tests, and its exit code is its verdict on the run. One that the failed tests do not explain is an error
/// among the notices. `socket` is a path that is free. A stop ends it as a time-out would. Throws Error.
vstest::Answer run_by_pipe(CommandLine application, const std::filesystem::path& socket,
                           const std::function<void(const Node&)>& on_update, const std::stop_token& stop);

}  // namespace testtape::mtp
