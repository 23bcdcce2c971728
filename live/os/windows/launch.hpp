#pragma once

#include <array>
#include <optional>

#include "engine/contracts/error.hpp"
#include "engine/support/command_line.hpp"
#include "live/os/windows/api.hpp"

namespace testtape::windows {

/// The file that a shell would start for a path, or for a name on `search_path`, which is a list like PATH.
std::optional<std::filesystem::path> program_for(const std::filesystem::path& name,
                                                 std::string_view search_path);

struct Launched {
    Handle process;
    Handle thread;
    int id = 0;
};

/// Starts a program or a batch file, whose arguments reach it as they are. Given an input and an output, it
/// inherits these alone; else all that we have inherited. Throws Error.
Launched launch(const CommandLine& command, DWORD flags,
                std::optional<std::array<HANDLE, 2>> input_and_output);

/// As .NET gives it: 0xC0000005 is negative. Nothing if the process still runs after `milliseconds`.
std::optional<int> exit_code_within(const Handle& process, DWORD milliseconds);

}  // namespace testtape::windows
