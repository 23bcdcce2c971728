#include "live/os/foreground.hpp"

#include <cstdio>
#include <cstdlib>

#include "engine/support/log.hpp"
#include "live/os/interrupt.hpp"
#include "live/os/streams.hpp"
#include "live/os/system.hpp"
#include "live/os/temporary_folder.hpp"
#include "live/os/windows/launch.hpp"

namespace testtape {
namespace {

constexpr int not_found = 9009;  ///< As cmd exits.

/// Nothing if it cannot be started, which it has said. As in cmd, a name may also be of the current folder.
std::optional<windows::Launched> start_beside_us(CommandLine command) try {
    const auto own_path = command.variables.find("PATH");
    const std::string path = own_path != command.variables.end() ? own_path->second : environment("PATH");
    command.program = windows::program_for(command.program, path).value_or(command.program);
    return windows::launch(command, 0, std::nullopt);
} catch (const Error& error) {
    write_whole(stderr, std::string("testtape: ") + error.what() + "\n");
    return std::nullopt;
}

}  // namespace

void survive_failed_writes() {}

// The command shares our console, and so gets each Ctrl+C by itself.
Ending run_in_foreground(const CommandLine& command, TimeLimit period, const std::function<void()>& tick,
                         const TemporaryFolder* folder) {
    const InterruptGuard guard;
    throw_if_interrupted();
    const auto launched = start_beside_us(command);
    if (!launched) return {.exit_code = not_found};
    if (folder != nullptr) folder->lend_to(launched->id);
    verbose("started process {}: {}", launched->id, without_values(command));
    for (Ending ending;; tick()) {
        const auto code = windows::exit_code_within(launched->process, static_cast<DWORD>(period.count()));
        if (const int signal = take_interrupt(); ending.stopped_by == 0) ending.stopped_by = signal;
        if (!code) continue;
        verbose("process {} exited with {}", launched->id, *code);
        ending.exit_code = *code;
        return ending;
    }
}

void become(const CommandLine& command) {
    const InterruptGuard guard;
    const auto launched = start_beside_us(command);
    std::_Exit(launched ? windows::exit_code_within(launched->process, INFINITE).value_or(-1) : not_found);
}

void die_by(int /*signal*/) { std::_Exit(static_cast<int>(STATUS_CONTROL_C_EXIT)); }

std::filesystem::path own_program() {
    constexpr DWORD longest_path = 32'768;
    std::wstring path(longest_path, 0);
    path.resize(GetModuleFileNameW(nullptr, path.data(), longest_path));
    return path;
}

}  // namespace testtape
