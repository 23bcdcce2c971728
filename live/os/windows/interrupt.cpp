#include "live/os/interrupt.hpp"

#include <atomic>
#include <csignal>

#include "live/os/foreground.hpp"
#include "live/os/windows/api.hpp"

namespace testtape {
namespace {

// By the numbers of SIGHUP and SIGPIPE, which tapes have on every system.
constexpr int console_closed = 1;
constexpr int client_gone = 13;

std::atomic<int> caught = 0;
std::atomic<int> guards = 0;

/// Windows calls it in a thread of its own.
BOOL WINAPI note_event(DWORD event) {
    if (guards == 0) return FALSE;
    const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    caught = is_key ? SIGINT : console_closed;
    // After any other event, the process ends when this returns, or after a few seconds.
    if (!is_key) Sleep(INFINITE);
    return TRUE;
}

}  // namespace

InterruptGuard::InterruptGuard() {
    [[maybe_unused]] static const BOOL listens = SetConsoleCtrlHandler(note_event, TRUE);
    ++guards;
}

InterruptGuard::~InterruptGuard() {
    if (--guards == 0 && caught != 0) raise_again(take_interrupt());
}

bool is_interrupted() { return caught != 0; }

int take_interrupt() { return caught.exchange(0); }

void raise_again(int signal) {
    if (guards > 0) {
        caught = signal;
    } else if (signal != client_gone) {
        die_by(signal);
    }
}

void interrupt_self() {
    if (!is_interrupted()) raise_again(client_gone);
}

void throw_if_interrupted() {
    if (caught != 0) throw Interrupted();
}

}  // namespace testtape
