#pragma once

#include "engine/run/scheduler.hpp"
#include "live/os/deadline.hpp"

namespace testtape {

/// One line on standard error that is written over, if that is a terminal. It goes with the object.
class ProgressLine {
public:
    ProgressLine() = default;
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ProgressLine(ProgressLine&&) = delete;
    ProgressLine& operator=(ProgressLine&&) = delete;
    ~ProgressLine();

    void show(const run::Progress& progress);

    void wipe();

private:
    bool shown_ = false;
    Deadline next_{TimeLimit::zero()};
};

}  // namespace testtape
