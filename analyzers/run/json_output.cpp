#include "analyzers/reports/json_values.hpp"
#include "analyzers/run/outputs.hpp"
#include "analyzers/run/test_view.hpp"

namespace testtape::run {
namespace {

Json json_of_frame(const failure::Frame* frame) {
    return frame == nullptr ? Json() : Json{{"file", frame->file}, {"line", frame->line}};
}

Json json_of(const Summary::Line& line, const Summary& summary, const failure::Checkout& checkout) {
    const TestCase& test = *line.test;
    const failure::Account account = summary.account_of(line);
    const bool failed = line.outcome() == Outcome::failed;
    const failure::Trail trail = failed ? account.trail(checkout) : failure::Trail();
    const bool is_cut_off = !test.outcome && test.executed == true;
    return {{"assembly", line.suite->naming.location},
            {"name", line.test->name.view()},
            {"outcome", is_cut_off ? Json() : Json(name_of(line.outcome()))},
            {"seconds", or_null(account.duration, to_seconds)},
            {"attempts", test.report ? test.attempts : 0},
            {"flaky", test.is_flaky()},
            {"failure_type", failed ? Json(type_of_failure(line.label(), account.message)) : Json()},
            {"message", or_null(std::string(account.message))},
            {"stack_trace", or_null(std::string(account.stack))},
            {"output", or_null(account.output)},
            {"location", json_of_frame(trail.first())},
            {"test_location", json_of_frame(trail.test())},
            {"rerun", or_null(failed ? account.command() : "")}};
}

Json json_of_item(const Item& item) {
    const auto trait_of = [](const Field& field) {
        return Json{{"name", field.name}, {"value", field.value}};
    };
    return {{"name", item.test.full_name},
            {"display_name", item.test.name},
            {"class", or_null(item.test.class_name)},
            {"method", or_null(item.test.method_name)},
            {"traits", array_of(item.test.properties, trait_of)},
            {"expected_seconds", or_null(item.expected, to_seconds)},
            {"left_out_because", or_null(item.left_out)},
            {"chosen_because", or_null(item.chosen_for)},
            {"skipped_because", or_null(item.withheld.empty() ? item.test.skip_reason : item.withheld)},
            {"tie", or_null(item.bonds.tie)},
            {"alone", item.bonds.alone},
            {"splittable", item.bonds.splittable}};
}

}  // namespace

std::string as_json(const Summary& summary, const testtape::Report& report, const std::string& tape) {
    const failure::Checkout checkout = failure::Checkout::here();
    Json findings = Json::array();
    for (const Diagnosis& diagnosis : report.runs) {
        for (const Finding& finding : diagnosis.findings) {
            findings.push_back({{"assembly", diagnosis.run.assembly},
                                {"code", finding.code},
                                {"severity", name_of(finding.severity)},
                                {"message", finding.message},
                                {"cause", or_null(finding.cause)},
                                {"tests", finding.tests}});
        }
    }
    const auto group_of = [](const Summary::FailureGroup& failures) {
        return Json{{"type", failures.type},
                    {"tests", array_of(failures.failures,
                                       [](const Summary::Line& line) { return line.test->name.view(); })}};
    };
    const Json all = {{"format", 1},
                      {"tape", tape},
                      {"total", summary.total()},
                      {"passed", summary.count(Outcome::passed)},
                      {"failed", summary.count(Outcome::failed)},
                      {"skipped", summary.count(Outcome::skipped)},
                      {"not_run", summary.count(Outcome::not_run)},
                      {"flaky", summary.flaky()},
                      {"pass_rate", summary.pass_rate()},
                      {"seconds", to_seconds(summary.duration)},
                      {"failures", array_of(summary.failures_by_type(), group_of)},
                      {"findings", std::move(findings)},
                      {"tests", array_of(summary.lines, [&](const Summary::Line& line) {
                           return json_of(line, summary, checkout);
                       })}};
    return text_of(all, 2) + '\n';
}

std::string as_json(const Summary& summary, std::span<const Summary::Line> lines,
                    std::span<const PastResult> past, const std::string& tape) {
    const failure::Checkout checkout = failure::Checkout::here();
    const auto of_result = [](const PastResult& each) {
        return Json{
            {"time", or_null(each.time)}, {"outcome", each.outcome}, {"seconds", or_null(each.seconds)}};
    };
    const auto of_line = [&](const Summary::Line& line) {
        Json json = json_of(line, summary, checkout);
        json["history"] = array_of(past_of(line, past), of_result);
        return json;
    };
    return text_of({{"format", 1}, {"tape", tape}, {"tests", array_of(lines, of_line)}}, 2) + '\n';
}

std::string as_json(const Plan& plan, std::span<const Suite> suites, const Options& options) {
    Json described = Json::array();
    for (std::size_t i = 0; i < suites.size(); ++i) {
        const Suite& suite = suites[i];
        std::vector<std::string> reasons = suite.remarks;
        reasons.insert(reasons.end(), plan.reasons[i].begin(), plan.reasons[i].end());
        described.push_back({{"assembly", suite.path},
                             {"variant", or_null(suite.variant)},
                             {"framework", suite.framework},
                             {"platform", or_null(suite.platform)},
                             {"generation", or_null(suite.generation)},
                             {"reasons", reasons},
                             {"tests", array_of(suite.items, json_of_item)}});
    }
    const auto batch_of = [&](const Batch& batch) {
        const auto name_at = [&](std::size_t item) { return suites[batch.suite].items[item].test.full_name; };
        return Json{{"suite", batch.suite},
                    {"expected_seconds", to_seconds(batch.expected)},
                    {"alone", batch.alone},
                    {"reason", or_null(batch.reason)},
                    {"tests", array_of(batch.items, name_at)}};
    };
    const Json all = {{"format", 1},
                      {"strategy", name_of(options.strategy)},
                      {"jobs", options.jobs},
                      {"suites", std::move(described)},
                      {"batches", array_of(plan.batches, batch_of)}};
    return text_of(all, 2) + '\n';
}

}  // namespace testtape::run
