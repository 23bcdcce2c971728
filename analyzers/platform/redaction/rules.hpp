#pragma once

#include "analyzers/redaction/rules.hpp"

namespace testtape::platform {

/// For result files, logs, console text, runsettings, the platform's discoveries and live recordings.
redaction::Rules redaction_rules();

}  // namespace testtape::platform
