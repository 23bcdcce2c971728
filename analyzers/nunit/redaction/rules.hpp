#pragma once

#include "analyzers/redaction/rules.hpp"

namespace testtape::nunit {

/// For the adapter's dumps.
redaction::Rules redaction_rules();

}  // namespace testtape::nunit
