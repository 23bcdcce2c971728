#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "analyzers/nunit/study.hpp"
#include "analyzers/test_story.hpp"

namespace testtape::nunit {

/// The full names of a run's test cases.
std::vector<std::string_view> test_names(const Study& study);

/// One story for each test case of this full name.
std::vector<TestStory> why(std::string_view full_name, const Study& study);

/// One story for each of the run's cases, in their order.
std::vector<TestStory> why_each(const Study& study);
void why_each(const Study& study, const std::function<void(TestStory)>& take);

}  // namespace testtape::nunit
