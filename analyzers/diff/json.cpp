#include <algorithm>

#include "analyzers/diff/output.hpp"
#include "analyzers/reports/json_values.hpp"

namespace testtape::diff {
namespace {

Json json_of_state(const TestCase* test) {
    if (test == nullptr) return {};
    return {{"outcome", or_null(test->outcome, [](Outcome outcome) { return name_of(outcome); })},
            {"executed", or_null(test->executed)},
            {"reported", or_null(test->reported)},
            {"message", or_null(std::string(test->failed() ? test->message() : ""))}};
}

Json json_of_change(const TestChange& change) {
    return {{"name", change.name()},
            {"change", word_for(change.kind())},
            {"left_out", change.left_out},
            {"a", json_of_state(change.a)},
            {"b", json_of_state(change.b)}};
}

Json json_of_parting(const Parting& parting) {
    return {{"step", parting.step}, {"what", parting.what},        {"a", parting.in_a},
            {"b", parting.in_b},    {"only_a", parting.only_in_a}, {"only_b", parting.only_in_b}};
}

Json json_of_cause(const Cause& cause) {
    return {{"kind", cause.kind}, {"name", cause.name},      {"a", cause.in_a},
            {"b", cause.in_b},    {"assumed", !cause.known}, {"proof", cause.proof}};
}

Json json_of_difference(const Difference& difference) {
    return {
        {"kind", difference.kind}, {"name", difference.name}, {"a", difference.in_a}, {"b", difference.in_b}};
}

Json json_of_side(const Diagnosis* diagnosis) {
    if (diagnosis == nullptr) return {};
    return {{"assembly", or_null(diagnosis->run.assembly)}, {"files", diagnosis->run.files}};
}

Json json_of_runs(const RunComparison& runs) {
    return {{"assembly", or_null(runs.assembly())},
            {"alike", runs.alike()},
            {"a", json_of_side(runs.a)},
            {"b", json_of_side(runs.b)},
            {"parting", or_null(runs.parting, json_of_parting)},
            {"causes", array_of(runs.causes, json_of_cause)},
            {"undetermined", or_null(runs.no_cause)},
            {"differences", array_of(runs.differences, json_of_difference)},
            {"code",
             {{"commit_a", or_null(runs.code.commits[0])},
              {"commit_b", or_null(runs.code.commits[1])},
              {"files", runs.code.files},
              {"assemblies", runs.code.assemblies}}},
            {"partial", runs.partial},
            {"remarks", runs.remarks},
            {"tests_alike", runs.tests_alike},
            {"tests", array_of(runs.tests, json_of_change)}};
}

}  // namespace

std::string as_json(const std::vector<RunComparison>& runs) {
    Json json = {{"format", 1}, {"alike", std::ranges::all_of(runs, &RunComparison::alike)}};
    json["runs"] = array_of(runs, json_of_runs);
    return text_of(json, 2) + '\n';
}

}  // namespace testtape::diff
