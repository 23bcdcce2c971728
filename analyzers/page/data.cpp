#include "analyzers/page/data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <unordered_map>

#include "analyzers/graph/flow_graph.hpp"
#include "analyzers/graph/render.hpp"
#include "analyzers/reports/answers.hpp"
#include "analyzers/reports/json_writer.hpp"
#include "analyzers/reports/wording.hpp"
#include "analyzers/why.hpp"
#include "engine/contracts/error.hpp"
#include "engine/store/namesakes.hpp"
#include "engine/store/result_details.hpp"
#include "engine/support/text.hpp"

namespace testtape::page {
namespace {

Json data_of_evidence(const Evidence& evidence) {
    return {{"file", evidence.file}, {"line", evidence.line}, {"shows", evidence.shows}};
}

Json data_of_finding(const Finding& finding, JsonWriter& writer) {
    const auto of_fix = [](const Fix& fix) { return Json{{"text", fix.text}, {"proof", fix.proof}}; };
    return {{"code", finding.code},
            {"severity", name_of(finding.severity)},
            {"message", finding.message},
            {"cause", finding.cause},
            {"step", finding.step},
            {"follows", finding.follows},
            {"tests", writer.later(finding.tests, std::identity())},
            {"evidence", array_of(finding.evidence, data_of_evidence)},
            {"fixes", array_of(finding.fixes, of_fix)},
            {"noFix", finding.no_fix}};
}

Json data_of_story(const TestStory& story) {
    const auto of_stage = [](const TestStory::Stage& s) {
        return Json::array({s.name, or_null(s.passed), s.text});
    };
    return {{"answer", answer_of(story)},
            {"reason", story.reason},
            {"outcome", or_null(story.outcome, [](Outcome outcome) { return name_of(outcome); })},
            {"executed", or_null(story.executed)},
            {"reported", or_null(story.reported)},
            {"stages", array_of(story.stages, of_stage)}};
}

/// What is empty is left out. Times are in microseconds from `origin`.
Json data_of_test(const TestCase& test, const ResultDetails& details, Instant origin) {
    const auto micros = [](Ticks ticks) {
        return std::chrono::duration_cast<std::chrono::microseconds>(ticks).count();
    };
    Json json = {{"name", test.name.view()}};
    const auto add = [&](const char* key, const auto& value) {
        if (!value.empty()) json[key] = value;
    };
    add("message", test.message());
    add("stack", details.stack_trace.view());
    add("output", details.output);
    add("worker", details.worker);
    add("attachments", details.attachments);
    if (const auto took = test.duration()) json["took"] = micros(*took);
    if (details.start && details.end && details.end >= details.start && details.start >= origin) {
        json["start"] = micros(*details.start - origin);
        json["end"] = micros(*details.end - origin);
    }
    return json;
}

NameKey key_of_story(const TestStory& story) {
    const auto digit = [](auto known) {
        return static_cast<char>(known ? '1' + static_cast<int>(*known) : '0');
    };
    const std::string states = {digit(story.outcome), digit(story.executed), digit(story.reported)};
    NameKey key = key_of(states, key_of(story.reason, key_of(answer_of(story))));
    for (const auto& [name, passed, text] : story.stages)
        key = key_of(text, key_of(name + digit(passed), key));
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

void add_tests(const Report& report, std::size_t run, JsonWriter& writer, Json& json) {
    const Diagnosis& diagnosis = report.runs[run];
    const auto details = std::make_shared<const RunResults>(diagnosis.run);
    // A test that never started can have the year 1 for its start.
    std::optional<Instant> first;
    for (std::size_t i = 0; i < diagnosis.run.tests.size(); ++i) {
        const ResultDetails each = details->details_of(i);
        if (each.start > Instant() && (!first || each.start < first)) first = each.start;
    }
    const Instant origin = std::chrono::floor<std::chrono::seconds>(first.value_or(Instant()));
    const auto stories = std::make_shared<std::vector<std::size_t>>();
    json["began"] = or_null(first, format_instant);
    json["stories"] =
        writer.later([&diagnosis, stories](const auto& take) { *stories = write_stories(diagnosis, take); });
    json["tests"] = writer.later([&report, run, details, stories, origin](const auto& take) {
        for (std::size_t i = 0; i < stories->size(); ++i) {
            Json test = data_of_test(report.runs[run].run.tests[i], details->details_of(i), origin);
            test["story"] = (*stories)[i];
            if (const auto failed = report.failed_steps.find({run, i}); failed != report.failed_steps.end()) {
                const FailedStep& step = failed->second;
                test["step"] = fmt::format("{}:{}: {}\n{}: {}", step.file, step.line, step.text, step.status,
                                           step.message);
            }
            take(test);
        }
    });
}

Json data_of_run(const Diagnosis& diagnosis, JsonWriter& writer) {
    const TestRun& run = diagnosis.run;
    const auto of_line = [](const StoryLine& line) {
        return Json{{"step", line.step}, {"label", line.label}, {"what", line.what}, {"result", line.result}};
    };
    const auto of_detail = [](const Detail& detail) {
        return Json{{"name", in_words(detail.name)},
                    {"value", or_null(detail.value)},
                    {"known", name_of(detail.known)}};
    };
    const auto of_open = [](const Undetermined& open) {
        return Json{{"code", open.code}, {"needs", open.needs}};
    };
    Json json = {{"assembly", run.assembly.empty() ? "(assembly not named)" : run.assembly},
                 {"headline", diagnosis.headline},
                 {"complete", run.complete},
                 {"results", or_null(diagnosis.completeness.reported_count)},
                 {"unnamedFailures", diagnosis.completeness.unnamed_failures},
                 {"files", run.files},
                 {"details", array_of(run.details, of_detail)},
                 {"story", array_of(diagnosis.story, of_line)},
                 {"findings",
                  array_of(diagnosis.findings, [&](const Finding& f) { return data_of_finding(f, writer); })},
                 {"undetermined", array_of(diagnosis.undetermined, of_open)}};
    try {
        json["graph"] = render(as_dot(std::span(&diagnosis, 1)), "svg");
    } catch (const Error& error) {
        json["noGraph"] = error.what();
    }
    return json;
}

}  // namespace

void write_data(const Report& report, const std::function<void(std::string_view)>& out) {
    JsonWriter writer(out, -1);
    Json json = {{"notices", report.notices}, {"runs", Json::array()}};
    for (std::size_t i = 0; i < report.runs.size(); ++i) {
        Json& run = json["runs"].emplace_back(data_of_run(report.runs[i], writer));
        add_tests(report, i, writer, run);
    }
    writer.write(json);
}

}  // namespace testtape::page
