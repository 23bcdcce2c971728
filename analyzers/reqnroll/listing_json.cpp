#include "analyzers/reports/json_values.hpp"
#include "analyzers/reqnroll/listing.hpp"

namespace testtape::reqnroll {
namespace {

Json of_traced(const TracedStep& step) {
    return {{"line", step.line},
            {"text", step.text},
            {"status", name_of(step.status)},
            {"message", or_null(step.message)}};
}

Json of_last(const LastResult* last) {
    if (last == nullptr) return {};
    const Result& result = last->seen.result;
    const TracedStep* cause = last->is_stale() ? nullptr : last->trace.cause();
    return {{"status", last->status()},
            {"display_name", last->seen.name.shown},
            {"source", last->seen.source},
            {"seconds", or_null(result.duration, to_seconds)},
            {"message", or_null(result.message)},
            {"stack_trace", or_null(result.stack_trace)},
            {"output", or_null(result.output)},
            {"steps", array_of(last->trace.steps, of_traced)},
            {"failed_step", cause != nullptr ? of_traced(*cause) : Json()}};
}

Json of_scenario(const Excerpt& excerpt, std::size_t index, const LastOutcomes& outcomes) {
    const Mapping& mapping = *excerpt.document.mapping;
    const Scenario& scenario = mapping.feature().scenarios[index];
    const auto tests = [&](std::span<const Target> targets) {
        Json names = Json::array();
        for (const Target& target : targets) {
            if (names.empty() || !target.parameterized) names.push_back(mapping.name_of(target));
        }
        return names;
    };
    const auto of_row = [&](const Row& row) {
        Json cells = Json::object();
        for (std::size_t i = 0; i < row.cells.size(); ++i) cells[scenario.columns[i]] = row.cells[i];
        return Json{{"line", row.line},
                    {"cells", cells},
                    {"ignored", row.ignored},
                    {"tests", tests(mapping.targets_of(index, row))},
                    {"result", of_last(outcomes.of(row))}};
    };
    return {{"line", scenario.line},
            {"kind", scenario.outline ? "outline" : "scenario"},
            {"title", scenario.title},
            {"rule", or_null(scenario.rule)},
            {"tests", tests(mapping.targets_of(index))},
            {"status", or_null(std::string(outcomes.status_of(mapping, index)))},
            {"results", array_of(outcomes.of(mapping, index), of_last)},
            {"rows", array_of(rows_of(excerpt, scenario), of_row)}};
}

}  // namespace

std::string listing_as_json(std::span<const Excerpt> excerpts, const LastOutcomes& outcomes) {
    const auto of_feature = [&](const Excerpt& excerpt) {
        const Mapping& mapping = *excerpt.document.mapping;
        const auto of_index = [&](std::size_t index) { return of_scenario(excerpt, index, outcomes); };
        return Json{{"file", excerpt.document.path},
                    {"title", mapping.feature().title},
                    {"class", mapping.generated() != nullptr ? Json(mapping.generated()->type) : Json()},
                    {"scenarios", array_of(scenarios_of(excerpt), of_index)}};
    };
    Json json = {{"format", 1}};
    json["features"] = array_of(excerpts, of_feature);
    return text_of(json, 2) + '\n';
}

}  // namespace testtape::reqnroll
