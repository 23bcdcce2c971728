#pragma once

#include "analyzers/redaction/rules.hpp"

namespace testtape::run {

/// `frameworks` has the names of frameworks and platforms that may stay, with blanks between.
redaction::Rules redaction_rules(std::string_view frameworks);

}  // namespace testtape::run
