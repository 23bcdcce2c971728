#pragma once

#include <filesystem>
#include <functional>

#include "live/os/child.hpp"

// The user's own command, which must behave as if we were not there. Windows has no signals: there,
// Ctrl+C and Ctrl+Break count as SIGINT, and a console that is closed as SIGHUP.

namespace testtape {

class TemporaryFolder;

struct Ending {
    int exit_code = 0;   ///< 128 + n for signal n.
    int signal = 0;      ///< That ended it; 0 if it exited.
    int stopped_by = 0;  ///< The first signal that asked it to stop, whether or not it did.
};

/// From now on a closed pipe or a limit on the size of files makes our own writes fail, and no longer ends
/// us. Commands still get both signals.
void survive_failed_writes();

/// Runs a command with our input, output, terminal and process group, and passes on the signals that were
/// sent to us alone. A program without a folder is looked for on PATH. Calls `tick`, which must not throw,
/// once in each `period`. No other thread may be running at the start. `folder` is lent to the command,
/// which outlives us if we are killed.
Ending run_in_foreground(const CommandLine& command, TimeLimit period, const std::function<void()>& tick,
                         const TemporaryFolder* folder = nullptr);

/// Replaces this process, or on Windows ends it with the command. If that fails, it says so and exits as a
/// shell would, with 126 or 127.
[[noreturn]] void become(const CommandLine& command);

/// Ends this process by a signal, without a core file of its own.
[[noreturn]] void die_by(int signal);

/// The file of this program.
std::filesystem::path own_program();

}  // namespace testtape
