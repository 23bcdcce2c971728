#pragma once

#include <thread>

#include "engine/run/scheduler.hpp"
#include "live/os/deadline.hpp"

namespace testtape {

/// Shows how far a run has come, as the status of live/terminal.hpp, which goes with the object. Where
/// standard error is no terminal, it writes that status as a line now and then, so that a log shows that the
/// run lives.
class ProgressLine {
public:
    ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ProgressLine(ProgressLine&&) = delete;
    ProgressLine& operator=(ProgressLine&&) = delete;
    ~ProgressLine();

    void show(const run::Progress& progress);

private:
    Deadline next_{TimeLimit::zero()};
    std::jthread heartbeat_;
};

}  // namespace testtape
