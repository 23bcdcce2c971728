#pragma once

#include "analyzers/diff/common_names.hpp"
#include "analyzers/diff/comparison.hpp"

namespace testtape::diff {

/// Fills in `tests`, by kind and name, and `tests_alike`. It compares only what both runs can know.
void compare_tests(const CommonNames& names, RunComparison& runs);

/// Whether the framework gave it a result.
bool has_result(const TestCase& test);

/// Whether it has no result because the run was not asked for it.
bool is_left_out(const TestCase& test);

}  // namespace testtape::diff
