#pragma once

#include <deque>
#include <string_view>
#include <vector>

#include "analyzers/diagnosis.hpp"
#include "analyzers/test_story.hpp"
#include "cli/reqnroll/resolver.hpp"
#include "replay/run/ledger.hpp"

namespace testtape::cli {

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

/// The stories of a run of ours that are of tests at this place. Rows may differ only in their display names,
/// which the ledger has.
std::vector<TestStory> stories_at(const FeaturePlace& place, const Diagnosis& diagnosis,
                                  const run::LedgerFold& ledger);

/// The distinct full names that are of tests at this place. Throws Error if there is none.
std::vector<std::string_view> tests_at(const FeaturePlace& place, const std::vector<std::string_view>& names);

}  // namespace testtape::cli
