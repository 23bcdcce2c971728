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

TestStory completed(TestStory story, const TestCase& test) {
    if (story.name != test.name) story = {};
    if (story.stages.empty()) story.stages = plain_story(test).stages;
    // The test's entry has heard the platform's side too.
    if (story.reported == true && test.reported == false && story.stages.back().passed == true)
        story.stages.push_back({"platform", false, "no result of it reached the platform"});
    story.executed = test.executed;
    story.reported = test.reported;
    story.outcome = test.outcome;
    return story;
}

}  // namespace

void each_story(const Diagnosis& diagnosis, const std::function<void(std::size_t, TestStory)>& take) {
    const auto& tests = diagnosis.run.tests;
    std::size_t next = 0;
    const auto add = [&](TestStory story) {
        if (next == tests.size()) return;
        take(next, completed(std::move(story), tests[next]));
        ++next;
    };
    if (diagnosis.insight) diagnosis.insight->each_story(add);
    while (next < tests.size()) add({});
}

std::vector<TestStory> stories_of(const Diagnosis& diagnosis) {
    std::vector<TestStory> stories;
    each_story(diagnosis,
               [&](std::size_t /*index*/, TestStory story) { stories.push_back(std::move(story)); });
    return stories;
}

}  // namespace testtape::page
