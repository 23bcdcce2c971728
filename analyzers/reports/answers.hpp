#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzers/analysis.hpp"
#include "analyzers/filter_report.hpp"
#include "analyzers/test_story.hpp"

// The answers of `why` and `filter`, for a terminal and as JSON.

namespace testtape {

/// The JSON names two stages after the parts of a test adapter.
std::string_view stage_in_words(std::string_view name);

/// `ran and passed`, `did not run`.
std::string answer_of(const TestStory& story);

std::string as_text(const std::vector<TestStory>& stories);
std::string as_json(const std::vector<TestStory>& stories);

std::string as_text(const FilterReport& report);

/// With the runs that the filter would give.
std::string as_json(const FilterReport& filter, const Report& report);
void write_json(const FilterReport& filter, const Report& report,
                const std::function<void(std::string_view)>& out);

}  // namespace testtape
