#include "live/run/progress_line.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <mutex>

#include "engine/support/text.hpp"
#include "live/terminal.hpp"

namespace testtape {
namespace {

void beat(const std::stop_token& stop) {
    constexpr std::chrono::seconds period(10);
    constexpr int beats_at_first = 6;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any timer;
    for (int beats = 1; !timer.wait_for(lock, stop, period, [&] { return stop.stop_requested(); }); ++beats) {
        const std::string line = last_status();
        if (!line.empty() && (beats <= beats_at_first || beats % 3 == 0))
            tell(fmt::format("after {} s: {}", beats * period.count(), line));
    }
}

}  // namespace

ProgressLine::ProgressLine() {
    if (!tells_to_terminal()) heartbeat_ = std::jthread(beat);
}

ProgressLine::~ProgressLine() { show_status(""); }

void ProgressLine::show(const run::Progress& progress) {
    for (const std::string& notice : progress.notices) tell(notice);
    if (!next_.passed()) return;
    next_ = Deadline(TimeLimit(80));
    show_status(fmt::format("[{}{}] {} passed, {} failed  {}", progress.completed,
                            progress.total_grows ? "" : fmt::format("/{}", progress.total), progress.passed,
                            progress.failed, shortened(progress.current, 200)));
}

}  // namespace testtape
