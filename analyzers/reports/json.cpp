#include "analyzers/reports/json.hpp"

#include "analyzers/reports/answers.hpp"
#include "analyzers/reports/json_writer.hpp"

namespace testtape {
namespace {

constexpr int json_format = 1;

Json of_evidence(const Evidence& evidence) {
    return {{"file", evidence.file}, {"line", evidence.line}, {"shows", evidence.shows}};
}

Json of_decision(const Decision& decision) {
    return {
        {"question", decision.question},
        {"branches", decision.branches},
        {"taken", or_null(decision.taken, [&](std::size_t branch) { return decision.branches[branch]; })}};
}

Json of_step(const ChainStep& step) {
    Json counts = Json::object();
    for (const auto& [name, value] : step.counts) counts[name] = value;
    return {{"name", step.name},
            {"known", name_of(step.known)},
            {"finished", step.finished},
            {"filter_in", or_null(step.filter_in)},
            {"filter_out", or_null(step.filter_out)},
            {"counts", counts},
            {"time", or_null(step.time, format_instant)},
            {"clock", or_null(step.clock, format_clock)},
            {"seconds", or_null(step.duration, to_seconds)},
            {"line", step.line != 0 ? Json(step.line) : Json()},
            {"decisions", array_of(step.decisions, of_decision)},
            {"steps", array_of(step.steps, of_step)}};
}

Json of_test(const TestCase& test) {
    return {{"id", test.id.view()},
            {"name", test.name.view()},
            {"outcome", or_null(test.outcome, [](Outcome outcome) { return name_of(outcome); })},
            {"executed", or_null(test.executed)},
            {"reported", or_null(test.reported)},
            {"asked", or_null(test.asked)},
            {"explicit", test.on_request},
            {"seconds", or_null(test.duration(), to_seconds)},
            {"message", or_null(std::string(test.message()))}};
}

Json of_fields(const std::vector<Field>& fields) {
    Json object = Json::object();
    for (const auto& [name, value] : fields) object[name] = value;
    return object;
}

Json of_fix(const Fix& fix) {
    return {{"text", fix.text},
            {"changes", of_fields(fix.changes)},
            {"proof", fix.proof},
            {"proven", fix.proven}};
}

Json of_replay(const Replay& replay) {
    const auto of_parting = [](const Replay::Parting& at) {
        return Json{{"step", at.step}, {"what", at.what}, {"expected", at.expected}, {"actual", at.actual}};
    };
    return {{"obstacle", or_null(replay.obstacle)},
            {"divergence", or_null(replay.divergence, of_parting)},
            {"whole_tree", replay.whole_tree},
            {"fits", of_fields(replay.fits)}};
}

Json of_finding(const Finding& finding, JsonWriter& writer) {
    return {{"code", finding.code},
            {"severity", name_of(finding.severity)},
            {"message", finding.message},
            {"cause", or_null(finding.cause)},
            {"step", or_null(finding.step)},
            {"follows", or_null(finding.follows)},
            {"tests", writer.later(finding.tests, std::identity())},
            {"evidence", array_of(finding.evidence, of_evidence)},
            {"fixes", array_of(finding.fixes, of_fix)}};
}

Json of_details(const std::vector<Detail>& details) {
    Json object = Json::object();
    for (const auto& [name, value, known, evidence, step] : details) {
        object[name] = value ? Json{{"value", *value},
                                    {"known", name_of(known)},
                                    {"evidence", array_of(evidence, of_evidence)}}
                             : Json();
    }
    return object;
}

Json of_failed_step(const FailedStep& step) {
    return {{"file", step.file},
            {"line", step.line},
            {"text", step.text},
            {"status", step.status},
            {"message", or_null(step.message)}};
}

Json of_run(const Report& report, std::size_t index, JsonWriter& writer) {
    const Diagnosis& diagnosis = report.runs[index];
    const TestRun& run = diagnosis.run;
    Json json = {
        {"provider", run.provider},
        {"assembly", or_null(run.assembly)},
        {"scenario", or_null(run.scenario)},
        {"complete", run.complete},
        {"unnamed_failures", diagnosis.completeness.unnamed_failures},
        {"files", run.files},
        {"details", of_details(run.details)},
        {"findings", array_of(diagnosis.findings, [&](const Finding& f) { return of_finding(f, writer); })},
        {"undetermined",
         array_of(diagnosis.undetermined,
                  [](const Undetermined& open) { return Json{{"code", open.code}, {"needs", open.needs}}; })},
        {"steps", array_of(run.steps, of_step)}};
    if (diagnosis.replay) json["replay"] = of_replay(*diagnosis.replay);
    json["tests"] = writer.later([&report, &run, index](const JsonWriter::Take& take) {
        for (std::size_t i = 0; i < run.tests.size(); ++i) {
            Json test = of_test(run.tests[i]);
            if (const auto step = report.failed_steps.find({index, i}); step != report.failed_steps.end())
                test["failed_step"] = of_failed_step(step->second);
            take(test);
        }
    });
    return json;
}

void write_with_runs(Json json, const Report& report, const std::function<void(std::string_view)>& out) {
    JsonWriter writer(out, 2);
    Json& runs = json["runs"] = Json::array();
    for (std::size_t i = 0; i < report.runs.size(); ++i) runs.push_back(of_run(report, i, writer));
    writer.write(json);
    out("\n");
}

Json of_story(const TestStory& story) {
    const auto of_stage = [](const TestStory::Stage& stage) {
        return Json{{"stage", stage.name}, {"passed", or_null(stage.passed)}, {"text", stage.text}};
    };
    return {{"name", story.name},
            {"assembly", story.assembly},
            {"known", name_of(story.predicted ? Known::predicted : Known::recorded)},
            {"executed", or_null(story.executed)},
            {"reported", or_null(story.reported)},
            {"outcome", or_null(story.outcome, [](Outcome outcome) { return name_of(outcome); })},
            {"reason", or_null(story.reason)},
            {"message", or_null(story.message)},
            {"stages", array_of(story.stages, of_stage)}};
}

Json of_filter(const FilterReport& filter) {
    const auto of_remark = [](const FilterReport::Remark& remark) {
        return Json{{"severity", name_of(remark.severity)},
                    {"begin", remark.where.begin},
                    {"end", remark.where.end},
                    {"text", remark.text}};
    };
    const auto of_row = [&](const FilterReport::Row& row) {
        Json matches = Json::object();
        for (std::size_t i = 0; i < row.matches.size(); ++i)
            matches[filter.columns[i]] = or_null(row.matches[i]);
        return Json{{"depth", row.depth}, {"text", row.text}, {"matches", matches}};
    };
    return {{"text", filter.text},
            {"remarks", array_of(filter.remarks, of_remark)},
            {"parse", array_of(filter.parse, of_row)},
            {"translation", or_null(filter.translation)}};
}

}  // namespace

std::string as_json(const std::vector<TestStory>& stories) {
    return text_of({{"format", json_format}, {"tests", array_of(stories, of_story)}}, 2) + '\n';
}

void write_json(const FilterReport& filter, const Report& report,
                const std::function<void(std::string_view)>& out) {
    write_with_runs({{"format", json_format}, {"filter", of_filter(filter)}}, report, out);
}

void write_json(const Report& report, const std::function<void(std::string_view)>& out) {
    write_with_runs({{"format", json_format}}, report, out);
}

std::string as_json(const FilterReport& filter, const Report& report) {
    std::string text;
    write_json(filter, report, [&](std::string_view part) { text += part; });
    return text;
}

std::string as_json(const Report& report) {
    std::string text;
    write_json(report, [&](std::string_view part) { text += part; });
    return text;
}

}  // namespace testtape
