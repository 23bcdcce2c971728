#include <algorithm>
#include <memory>
#include <span>
#include <unordered_map>

#include "analyzers/graph/flow_graph.hpp"
#include "analyzers/page/parts.hpp"
#include "analyzers/reports/answers.hpp"
#include "analyzers/why.hpp"
#include "engine/contracts/error.hpp"
#include "engine/store/namesakes.hpp"
#include "engine/support/text.hpp"

namespace testtape::page {
namespace {

Json data_of_story(const TestStory& story) {
    const auto of_stage = [](const TestStory::Stage& stage) {
        return Json::array({stage_in_words(stage.name), or_null(stage.passed), stage.text});
    };
    return {{"answer", answer_of(story)},
            {"reason", story.reason},
            {"executed", or_null(story.executed)},
            {"stages", array_of(story.stages, of_stage)}};
}

NameKey key_of_story(const TestStory& story) {
    NameKey key = key_of(story.reason, key_of(answer_of(story)));
    for (const auto& [name, passed, text] : story.stages)
        key = key_of(text, key_of(name + (passed == true ? "+" : passed == false ? "-" : "?"), key));
    return key;
}

/// Many tests share a story, which is written once. Gives the number of each test's.
std::vector<std::size_t> write_stories(const Diagnosis& diagnosis, const JsonWriter::Take& take) {
    std::vector<std::size_t> numbers(diagnosis.run.tests.size());
    std::unordered_map<NameKey, std::size_t> known;
    each_story(diagnosis, {}, [&](std::size_t index, TestStory story) {
        // A long filter in the story of each test would take the product of their sizes.
        constexpr std::size_t longest = 2000;
        for (TestStory::Stage& stage : story.stages) {
            if (stage.text.size() > longest)
                stage.text = shortened(std::string_view(stage.text).substr(0, longest), longest / 4);
        }
        const auto [place, is_new] = known.try_emplace(key_of_story(story), known.size());
        if (is_new) take(data_of_story(story));
        numbers[index] = place->second;
    });
    return numbers;
}

}  // namespace

Json reasons_part(const Contents& contents, JsonWriter& writer) {
    return array_of(contents.report->runs, [&](const Diagnosis& run) {
        const auto numbers = std::make_shared<std::vector<std::size_t>>();
        const auto give_stories = [&run, numbers](const auto& take) { *numbers = write_stories(run, take); };
        const auto give_numbers = [numbers](const auto& take) { std::ranges::for_each(*numbers, take); };
        return Json{{"stories", writer.later(give_stories)}, {"storyOf", writer.later(give_numbers)}};
    });
}

Json graphs_part(const Contents& contents, JsonWriter& writer) {
    return writer.later(contents.report->runs, [&contents](const Diagnosis& run) {
        try {
            return Json{{"svg", contents.draw(as_dot(std::span(&run, 1)))}};
        } catch (const Error& error) {
            return Json{{"error", error.what()}};
        }
    });
}

}  // namespace testtape::page
