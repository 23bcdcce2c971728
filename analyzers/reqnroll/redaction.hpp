#pragma once

#include "analyzers/redaction/rules.hpp"

namespace testtape::reqnroll {

/// For Cucumber Messages. Feature files and generated code are dropped.
redaction::Rules redaction_rules();

}  // namespace testtape::reqnroll
