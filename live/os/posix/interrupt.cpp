#include "live/os/interrupt.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <cstddef>
#include <mutex>

namespace testtape {
namespace {

constexpr std::array signals = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

std::atomic<int> caught = 0;
std::mutex mutex;
std::size_t guards = 0;
std::array<void (*)(int), signals.size()> former_handlers;

extern "C" void note_signal(int number) { caught = number; }

}  // namespace

InterruptGuard::InterruptGuard() {
    const std::lock_guard lock(mutex);
    if (guards++ > 0) return;
    for (std::size_t i = 0; i < signals.size(); ++i) {
        former_handlers[i] = std::signal(signals[i], note_signal);
        // As under nohup.
        if (former_handlers[i] == SIG_IGN) static_cast<void>(std::signal(signals[i], SIG_IGN));
    }
}

InterruptGuard::~InterruptGuard() {
    const std::lock_guard lock(mutex);
    if (--guards > 0) return;
    for (std::size_t i = 0; i < signals.size(); ++i) {
        static_cast<void>(std::signal(signals[i], former_handlers[i]));
    }
    if (const int number = caught.exchange(0); number != 0) static_cast<void>(std::raise(number));
}

bool is_interrupted() { return caught != 0; }

int take_interrupt() { return caught.exchange(0); }

void raise_again(int signal) { static_cast<void>(std::raise(signal)); }

void interrupt_self() {
    if (!is_interrupted()) raise_again(SIGPIPE);
}

void throw_if_interrupted() {
    if (caught != 0) throw Interrupted();
}

}  // namespace testtape
