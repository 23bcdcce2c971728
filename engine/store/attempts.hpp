#pragma once

#include <vector>

#include "engine/store/record.hpp"
#include "engine/store/test_case.hpp"

namespace testtape {

/// Matches the observations of a record in which a test may be tried several times, and may turn out to have
/// several rows of data, as schemas/run.hpp describes. Each row is a test case, with its last attempt as its
/// report. The results of tests that were not found come last.
std::vector<TestCase> match_attempts(const Record& record);

}  // namespace testtape
