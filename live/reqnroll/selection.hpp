#pragma once

#include <deque>
#include <string_view>
#include <vector>

#include "analyzers/analysis.hpp"
#include "analyzers/diagnosis.hpp"
#include "analyzers/test_story.hpp"
#include "engine/store/store.hpp"
#include "live/reqnroll/resolver.hpp"

namespace testtape {

/// The generated tests at some places in features.
class ScenarioSelection {
public:
    /// Throws Error for a place that has no test.
    void add(Resolver& resolver, const FeaturePlace& place);

    /// An outline that is not listed row by row belongs to each of its rows.
    bool holds(const Test& test);

private:
    struct Part {
        reqnroll::Excerpt excerpt;
        reqnroll::Matcher matcher;
    };

    std::deque<Part> parts_;
};

/// Those of the tests of a feature, a scenario or a row. Throws Error if there is none.
std::vector<TestStory> stories_at(const FeaturePlace& place, const Report& report);

}  // namespace testtape
