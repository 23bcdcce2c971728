#include "live/run/progress_line.hpp"

#include <fmt/format.h>

#include <utility>

#include "engine/support/text.hpp"
#include "live/terminal.hpp"

namespace testtape {

ProgressLine::~ProgressLine() { wipe(); }

void ProgressLine::wipe() {
    if (std::exchange(shown_, false)) advise("\r\x1b[K");
}

void ProgressLine::show(const run::Progress& progress) {
    for (const std::string& notice : progress.notices) {
        wipe();
        tell(notice);
    }
    if (!next_.passed()) return;
    next_ = Deadline(TimeLimit(80));
    if (!tells_to_terminal()) return;
    shown_ = true;
    // The terminal is told to cut the line at its edge, since one that wraps cannot be written over.
    advise(fmt::format("\r\x1b[K\x1b[?7l[{}{}] {} passed, {} failed  {}\x1b[?7h", progress.completed,
                       progress.total_grows ? "" : fmt::format("/{}", progress.total), progress.passed,
                       progress.failed, shortened(printable(progress.current), 200)));
}

}  // namespace testtape
