#pragma once

#include <memory>

#include "recorder/format.hpp"
#include "recorder/log_reader.hpp"

// The .diag file that an application on Microsoft.Testing.Platform writes for --diagnostic.

namespace testtape::mtp {

/// Adds a session at the first record, and another at the start of each further log in the same text.
std::unique_ptr<LogReader> make_log_reader(SourceId source, EventSink& sink);

Format log_format();

}  // namespace testtape::mtp
