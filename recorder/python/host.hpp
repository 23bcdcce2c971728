#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "recorder/process/child.hpp"
#include "recorder/python/messages.hpp"

namespace testtape::python {

struct HostEnd {
    std::optional<int> exit_code;  ///< Nothing if we ended it.
    std::string last_words;        ///< The gist of its output, on one line.
};

/// Opens a pipe, starts the command with its name, and hands on each message as it comes. `ids` has a test on
/// each line, and is empty for a discovery. No process of the host is left afterwards. Throws Error.
HostEnd run_host(CommandLine command, const std::string& ids, const Hearer& hearer,
                 const std::stop_token& stop, std::optional<TimeLimit> limit);

}  // namespace testtape::python
