#pragma once

#include "analyzers/redaction/rules.hpp"

namespace testtape::platform {

/// For dumps, logs, result files, console text and settings, which share their filters and their messages.
redaction::Rules redaction_rules();

}  // namespace testtape::platform
