#pragma once

#include <string>
#include <vector>

#include "analyzers/diff/comparison.hpp"

namespace testtape::diff {

/// For a terminal. With `all`, no list and no text is shortened.
std::string as_text(const std::vector<RunComparison>& runs, bool all);

/// As docs/commands.md describes it.
std::string as_json(const std::vector<RunComparison>& runs);

std::string_view word_for(TestChange::Kind kind);

}  // namespace testtape::diff
