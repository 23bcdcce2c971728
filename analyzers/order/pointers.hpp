#pragma once

#include <string>
#include <vector>

#include "analyzers/analysis.hpp"
#include "analyzers/test_story.hpp"

// Points to `bisect` where a failure looks as if it depends on other tests. That is a suspicion, and no
// finding.

namespace testtape::order {

/// It adds to the stories of the runs before it.
Analyzer make_analyzer();

void add_pointers(const Report& report, std::vector<TestStory>& stories);

/// For the end of a run; empty if there is nothing to say.
std::string pointer_text(const Report& report);

}  // namespace testtape::order
