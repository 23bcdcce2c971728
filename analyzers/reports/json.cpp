#include "analyzers/reports/json.hpp"

#include "analyzers/reports/json_values.hpp"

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
    return {{"id", test.id},
            {"name", test.name},
            {"outcome", or_null(test.outcome, [](Outcome outcome) { return name_of(outcome); })},
            {"executed", or_null(test.executed)},
            {"reported", or_null(test.reported)},
            {"asked", or_null(test.asked)},
            {"explicit", test.on_request},
            {"seconds", or_null(test.duration, to_seconds)},
            {"message", or_null(test.message)}};
}

Json of_finding(const Finding& finding) {
    return {{"code", finding.code},          {"severity", name_of(finding.severity)},
            {"message", finding.message},    {"cause", or_null(finding.cause)},
            {"step", or_null(finding.step)}, {"follows", or_null(finding.follows)},
            {"tests", finding.tests},        {"evidence", array_of(finding.evidence, of_evidence)},
            {"fixes", Json::array()}};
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

Json of_run(const Diagnosis& diagnosis) {
    const TestRun& run = diagnosis.run;
    Json json = {{"provider", run.provider},
                 {"assembly", or_null(run.assembly)},
                 {"scenario", or_null(run.scenario)},
                 {"complete", run.complete},
                 {"files", run.files},
                 {"details", of_details(run.details)},
                 {"findings", array_of(diagnosis.findings, of_finding)},
                 {"undetermined", array_of(diagnosis.undetermined,
                                           [](const Undetermined& open) {
                                               return Json{{"code", open.code}, {"needs", open.needs}};
                                           })},
                 {"steps", array_of(run.steps, of_step)}};
    json["tests"] = array_of(run.tests, of_test);
    return json;
}

}  // namespace

std::string as_json(const Report& report) {
    Json json = {{"format", json_format}};
    json["runs"] = array_of(report.runs, of_run);
    return text_of(json, 2) + '\n';
}

}  // namespace testtape
