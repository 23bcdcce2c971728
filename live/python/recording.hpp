#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "live/recorded.hpp"

namespace testtape::python {

/// Whether the command's words show that it runs pytest, unittest or Django's tests.
bool runs_tests(const CommandLine& command);

/// Runs the user's command, and records the test runs that it starts in `tape`, which is replaced. A failure
/// of the recorder is only a warning. Throws Error if no process can be started.
Recorded record(const CommandLine& command, const std::filesystem::path& tape,
                const std::function<void(std::string_view)>& warning);

}  // namespace testtape::python
