#pragma once

#include "engine/contracts/error.hpp"

namespace testtape {

class Interrupted : public Error {
public:
    Interrupted() : Error("interrupted") {}
};

/// Puts off the end of the program, so that destructors can end its children and remove its folders. While a
/// guard lives, Ctrl+C and the like make every wait throw Interrupted. When the last guard goes, the signal
/// takes its usual course.
class InterruptGuard {
public:
    InterruptGuard();
    InterruptGuard(const InterruptGuard&) = delete;
    InterruptGuard& operator=(const InterruptGuard&) = delete;
    InterruptGuard(InterruptGuard&&) = delete;
    InterruptGuard& operator=(InterruptGuard&&) = delete;
    ~InterruptGuard();
};

bool is_interrupted();
void throw_if_interrupted();

/// Gives the signal that was caught, or 0, and forgets it: waits work again, and its course is up to the
/// caller.
int take_interrupt();

/// Lets a signal that was taken run its course.
void raise_again(int signal);

/// Interrupts as a client that has gone does. A guard must live.
void interrupt_self();

}  // namespace testtape
