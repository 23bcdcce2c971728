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

void throw_if_interrupted();

}  // namespace testtape
