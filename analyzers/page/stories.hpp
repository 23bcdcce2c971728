#pragma once

#include <vector>

#include "analyzers/diagnosis.hpp"
#include "analyzers/test_story.hpp"

namespace testtape::page {

/// One for each of the run's tests: the provider's, or else what the test's own entry says.
std::vector<TestStory> stories_of(const Diagnosis& diagnosis);

}  // namespace testtape::page
