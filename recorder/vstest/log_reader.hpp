#pragma once

#include <memory>

#include "engine/contracts/event.hpp"
#include "recorder/format.hpp"
#include "recorder/log_reader.hpp"

namespace testtape::vstest {

/// Reads the `--diag` log of a runner, a host or a collector: a session for each process and request, and a
/// run for each assembly. Damage is a Diagnostic, and never an Error. The sink must outlive the reader.
std::unique_ptr<LogReader> make_log_reader(SourceId source, EventSink& sink);

Format log_format();

}  // namespace testtape::vstest
