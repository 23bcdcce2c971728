#pragma once

#include <string>

#include "analyzers/redaction/ledger.hpp"
#include "analyzers/redaction/survival.hpp"

namespace testtape::redaction {

/// What was removed, what remains and which findings survived, as lines for a terminal.
std::string summary_of(const Ledger& ledger, const Survival& survival);

}  // namespace testtape::redaction
