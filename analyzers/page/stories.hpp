#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "analyzers/diagnosis.hpp"
#include "analyzers/test_story.hpp"

namespace testtape::page {

/// One for each of the run's tests: the provider's, or else what the test's own entry says.
std::vector<TestStory> stories_of(const Diagnosis& diagnosis);

/// The same one at a time, each with the index of its test.
void each_story(const Diagnosis& diagnosis, const std::function<void(std::size_t, TestStory)>& take);

}  // namespace testtape::page
