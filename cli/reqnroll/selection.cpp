#include "cli/reqnroll/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analyzers/insight.hpp"
#include "engine/contracts/error.hpp"

namespace testtape::cli {
namespace {

std::string as_given(const FeaturePlace& place) {
    return place.line ? fmt::format("{}:{}", place.file.string(), *place.line) : place.file.string();
}

}  // namespace

void ScenarioSelection::add(Resolver& resolver, const FeaturePlace& place) {
    Part& part = parts_.emplace_back(Part{resolver.excerpt_at(place)});
    const auto& [document, scenario, row] = part.excerpt;
    const reqnroll::Mapping& mapping = *document.mapping;
    if (mapping.generated() == nullptr ||
        (scenario && mapping.targets_in(*scenario, *place.line, *place.line).empty())) {
        throw Error(fmt::format("{}: {}", as_given(place),
                                row != nullptr && row->ignored && mapping.generated() != nullptr
                                    ? "this row is tagged @ignore, and Reqnroll has made no test of it"
                                    : "no test has been generated for it. Build its project"));
    }
    part.matcher.add(document, scenario);
}

bool ScenarioSelection::holds(const Test& test) {
    const reqnroll::SeenResult seen{.name = reqnroll::test_name_of(test)};
    return std::ranges::any_of(parts_, [&](Part& part) {
        const auto match = part.matcher.match(seen);
        return match &&
               (part.excerpt.row == nullptr || match->row == nullptr || match->row == part.excerpt.row);
    });
}

std::vector<TestStory> stories_at(const FeaturePlace& place, const Diagnosis& diagnosis,
                                  const run::LedgerFold& ledger) {
    Resolver resolver;
    ScenarioSelection selection;
    selection.add(resolver, place);
    std::set<std::string_view> ids;
    for (const run::SuiteLedger& suite : ledger.suites()) {
        if (std::ranges::count(diagnosis.run.recorded_runs, suite.id) == 0) continue;
        for (const run::Entry& entry : suite.entries) {
            if (selection.holds(entry.test)) ids.insert(entry.test.id);
        }
    }
    std::vector<TestStory> all = diagnosis.insight->stories();
    std::vector<TestStory> held;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (ids.contains(diagnosis.run.tests[i].id)) held.push_back(std::move(all[i]));
    }
    return held;
}

std::vector<std::string_view> tests_at(const FeaturePlace& place,
                                       const std::vector<std::string_view>& names) {
    Resolver resolver;
    ScenarioSelection selection;
    selection.add(resolver, place);
    std::set<std::string_view> held;
    for (const std::string_view name : names) {
        if (selection.holds({.full_name = std::string(name)})) held.insert(name);
    }
    if (held.empty()) throw Error(fmt::format("{}: none of its tests is in the inputs", as_given(place)));
    return {held.begin(), held.end()};
}

}  // namespace testtape::cli
