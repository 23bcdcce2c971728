#include "analyzers/page/data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <unordered_map>

#include "analyzers/graph/flow_graph.hpp"
#include "analyzers/graph/render.hpp"
#include "analyzers/page/stories.hpp"
#include "analyzers/reports/answers.hpp"
#include "analyzers/reports/json_writer.hpp"
#include "analyzers/reports/wording.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/namesakes.hpp"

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
Json data_of_test(const TestCase& test, const Particulars& particulars, Instant origin) {
    const auto micros = [](Ticks ticks) {
        return std::chrono::duration_cast<std::chrono::microseconds>(ticks).count();
    };
    Json json = {{"name", test.name}};
    const auto add = [&](const char* key, const auto& value) {
        if (!value.empty()) json[key] = value;
    };
    add("message", test.message);
    add("stack", particulars.stack_trace);
    add("output", particulars.output);
    add("worker", particulars.worker);
    add("attachments", particulars.attachments);
    if (test.duration) json["took"] = micros(*test.duration);
    if (particulars.start && particulars.end && particulars.end >= particulars.start &&
        particulars.start >= origin) {
        json["start"] = micros(*particulars.start - origin);
        json["end"] = micros(*particulars.end - origin);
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
    each_story(diagnosis, [&](std::size_t index, const TestStory& story) {
        const auto [place, is_new] = known.try_emplace(key_of_story(story), known.size());
        if (is_new) take(data_of_story(story));
        numbers[index] = place->second;
    });
    return numbers;
}

void add_tests(const Report& report, std::size_t run, const Transcript& transcript, JsonWriter& writer,
               Json& json) {
    const Diagnosis& diagnosis = report.runs[run];
    const auto particulars = std::make_shared<const std::vector<Particulars>>(transcript.of(diagnosis.run));
    // A test that never started can have the year 1 for its start.
    std::optional<Instant> first;
    for (const Particulars& each : *particulars) {
        if (each.start > Instant() && (!first || each.start < first)) first = each.start;
    }
    const Instant origin = std::chrono::floor<std::chrono::seconds>(first.value_or(Instant()));
    const auto stories = std::make_shared<std::vector<std::size_t>>();
    json["began"] = or_null(first, format_instant);
    json["stories"] =
        writer.later([&diagnosis, stories](const auto& take) { *stories = write_stories(diagnosis, take); });
    json["tests"] = writer.later([&report, run, particulars, stories, origin](const auto& take) {
        for (std::size_t i = 0; i < stories->size(); ++i) {
            Json test = data_of_test(report.runs[run].run.tests[i], (*particulars)[i], origin);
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
                 {"results", or_null(diagnosis.coverage.reported_count)},
                 {"unnamedFailures", diagnosis.coverage.unnamed_failures},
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

void write_data(const Report& report, const Transcript& transcript,
                const std::function<void(std::string_view)>& out) {
    JsonWriter writer(out, -1);
    Json json = {{"notices", report.notices}, {"runs", Json::array()}};
    for (std::size_t i = 0; i < report.runs.size(); ++i) {
        Json& run = json["runs"].emplace_back(data_of_run(report.runs[i], writer));
        add_tests(report, i, transcript, writer, run);
    }
    writer.write(json);
}

std::string data_of(const Report& report, const Transcript& transcript) {
    std::string text;
    write_data(report, transcript, [&](std::string_view part) { text += part; });
    return text;
}

}  // namespace testtape::page
