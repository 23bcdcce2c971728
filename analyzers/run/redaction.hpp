#pragma once

#include "analyzers/redaction/rules.hpp"

namespace testtape::run {

redaction::Rules redaction_rules();

}  // namespace testtape::run
