#include "analyzers/page/data.hpp"

#include <algorithm>

#include "analyzers/graph/flow_graph.hpp"
#include "analyzers/graph/render.hpp"
#include "analyzers/page/stories.hpp"
#include "analyzers/reports/answers.hpp"
#include "analyzers/reports/json_values.hpp"
#include "analyzers/reports/wording.hpp"
#include "engine/contracts/error.hpp"

namespace testtape::page {
namespace {

/// Values that many tests share, each kept once.
class Pool {
public:
    std::size_t add(Json value) {
        const auto [place, is_new] = places_.try_emplace(text_of(value), values_.size());
        if (is_new) values_.push_back(std::move(value));
        return place->second;
    }

    Json take() && { return std::move(values_); }

private:
    TextMap<std::size_t> places_;
    Json values_ = Json::array();
};

Json data_of_evidence(const Evidence& evidence) {
    return {{"file", evidence.file}, {"line", evidence.line}, {"shows", evidence.shows}};
}

Json data_of_finding(const Finding& finding) {
    const auto of_fix = [](const Fix& fix) { return Json{{"text", fix.text}, {"proof", fix.proof}}; };
    return {{"code", finding.code},
            {"severity", name_of(finding.severity)},
            {"message", finding.message},
            {"cause", finding.cause},
            {"step", finding.step},
            {"follows", finding.follows},
            {"tests", finding.tests},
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

void add_tests(const Diagnosis& diagnosis, const Transcript& transcript, Json& json) {
    const auto particulars = transcript.of(diagnosis.run);
    const auto stories = stories_of(diagnosis);
    // A test that never started can have the year 1 for its start.
    std::optional<Instant> first;
    for (const Particulars& each : particulars) {
        if (each.start > Instant() && (!first || each.start < first)) first = each.start;
    }
    const Instant origin = std::chrono::floor<std::chrono::seconds>(first.value_or(Instant()));
    Pool pool;
    Json tests = Json::array();
    for (std::size_t i = 0; i < stories.size(); ++i) {
        Json test = data_of_test(diagnosis.run.tests[i], particulars[i], origin);
        test["story"] = pool.add(data_of_story(stories[i]));
        tests.push_back(std::move(test));
    }
    json["began"] = or_null(first, format_instant);
    json["stories"] = std::move(pool).take();
    json["tests"] = std::move(tests);
}

Json data_of_run(const Diagnosis& diagnosis, const Transcript& transcript) {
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
                 {"files", run.files},
                 {"details", array_of(run.details, of_detail)},
                 {"story", array_of(diagnosis.story, of_line)},
                 {"findings", array_of(diagnosis.findings, data_of_finding)},
                 {"undetermined", array_of(diagnosis.undetermined, of_open)}};
    try {
        json["graph"] = render(as_dot({.runs = {diagnosis}}), "svg");
    } catch (const Error& error) {
        json["noGraph"] = error.what();
    }
    add_tests(diagnosis, transcript, json);
    return json;
}

}  // namespace

std::string data_of(const Report& report, const Transcript& transcript) {
    Json json = Json::object();
    json["notices"] = report.notices;
    json["runs"] = array_of(report.runs, [&](const Diagnosis& run) { return data_of_run(run, transcript); });
    for (const auto& [at, step] : report.failed_steps) {
        json["runs"][at.first]["tests"][at.second]["step"] = step.file + ':' + std::to_string(step.line) +
                                                             ": " + step.text + '\n' + step.status + ": " +
                                                             step.message;
    }
    return text_of(json);
}

}  // namespace testtape::page
