#include "analyzers/page/stories.hpp"

#include "analyzers/insight.hpp"

namespace testtape::page {
namespace {

TestStory plain_story(const TestCase& test) {
    TestStory story{.name = test.name};
    const auto tell = [&](const char* stage, std::optional<bool> passed, const char* yes, const char* no) {
        story.stages.push_back({stage, passed, !passed ? "the evidence does not say" : *passed ? yes : no});
    };
    tell("asked for", test.asked, "the request covers it", "the request does not cover it");
    tell("run", test.executed, "its body ran", "its body did not run");
    tell("report", test.reported, "its result reached the platform", "no result of it reached the platform");
    return story;
}

}  // namespace

std::vector<TestStory> stories_of(const Diagnosis& diagnosis) {
    const auto& tests = diagnosis.run.tests;
    auto stories = diagnosis.insight ? diagnosis.insight->stories() : std::vector<TestStory>();
    stories.resize(tests.size());
    for (std::size_t i = 0; i < tests.size(); ++i) {
        const TestCase& test = tests[i];
        TestStory& story = stories[i];
        if (story.name != test.name) story = {};
        if (story.stages.empty()) story.stages = plain_story(test).stages;
        // The test's entry has heard the platform's side too.
        if (story.reported == true && test.reported == false && story.stages.back().passed == true)
            story.stages.push_back({"platform", false, "no result of it reached the platform"});
        story.executed = test.executed;
        story.reported = test.reported;
        story.outcome = test.outcome;
    }
    return stories;
}

}  // namespace testtape::page
