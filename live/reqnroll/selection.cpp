#include "live/reqnroll/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analyzers/explainer.hpp"
#include "analyzers/why.hpp"
#include "engine/contracts/error.hpp"

namespace testtape {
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

std::vector<TestStory> stories_at(const FeaturePlace& place, const Report& report) {
    Resolver resolver;
    ScenarioSelection selection;
    selection.add(resolver, place);
    const auto is_held = [&](const TestCase& test) {
        return selection.holds({.full_name = test.name}) &&
               (!test.found || selection.holds(reqnroll::test_of(*test.found)));
    };
    std::vector<TestStory> held;
    for (const Diagnosis& diagnosis : report.runs)
        each_story(diagnosis, is_held,
                   [&](std::size_t /*index*/, TestStory story) { held.push_back(std::move(story)); });
    if (held.empty()) throw Error(fmt::format("{}: none of its tests is in the inputs", as_given(place)));
    std::ranges::stable_sort(held, {}, &TestStory::name);
    return held;
}

}  // namespace testtape
