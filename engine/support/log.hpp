#pragma once

#include <fmt/core.h>

#include <functional>
#include <string_view>

// The lines of --verbose, which say what is read, started and decided.

namespace testtape {

/// From now on each line goes to `show`, with its time of day before it. Call it before threads are started.
void start_logging(std::function<void(std::string_view line)> show);

bool is_logging();
void log_line(std::string_view line);

/// Any thread may call it. The text is made only if it is wanted.
template <class... Values>
void verbose(fmt::format_string<const Values&...> format, const Values&... values) {
    if (is_logging()) log_line(fmt::format(format, values...));
}

}  // namespace testtape
