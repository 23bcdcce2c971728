#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "analyzers/catalogue.hpp"
#include "analyzers/platform/rules.hpp"
#include "analyzers/platform/stack.hpp"
#include "engine/support/text.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

std::string target_framework_of(const RunSources& sources) {
    // Only the folder has a suffix such as -windows.
    const std::string in_path = target_framework_in(sources.assembly());
    const SourcedFact stated = sources.version(version::target_framework);
    return in_path.empty() && stated ? stated.text() : in_path;
}

/// A build for another target framework is meant to run the same tests again.
bool is_copy(const RunSources& one, const RunSources& other) {
    return !one.assembly().empty() && !same_path(one.assembly(), other.assembly()) && !other.is_listing() &&
           target_framework_of(one) == target_framework_of(other);
}

void assembly_once(const ObservedRun& run, Diagnosis& diagnosis) {
    const RunSources& sources = *run.sources;
    const auto& all = *sources.namesakes;
    const auto place = std::ranges::find(all, &sources);
    const auto earlier =
        std::find_if(all.begin(), place, [&](const RunSources* other) { return is_copy(sources, *other); });
    if (earlier == place) return;
    std::unordered_set<std::string_view> there;
    if (const Record* reporter = (*earlier)->reporter()) {
        for (const Observation& result : reporter->results) there.insert(result.title);
    }
    const TestCases twice = run.tests_where(
        [&](const TestCase& test) { return test.report && there.contains(test.report->title); });
    if (twice.empty() && !there.empty() && run.count(&TestCase::report) > 0) return;
    Finding finding{.code = rule::assembly_once,
                    .severity = Severity::warning,
                    .message = twice.empty() ? "two copies of this assembly were run"
                                             : counted(twice.size(), "test") +
                                                   " ran twice, from two copies of this assembly",
                    .cause = fmt::format("the command was given both {} and {}. Narrow its pattern to one",
                                         (*earlier)->assembly(), sources.assembly()),
                    .tests = names_of<std::string>(twice),
                    .step = std::string(step::run_tests)};
    for (const RunSources* copy : {*earlier, &sources}) {
        const auto named =
            std::ranges::find_if(copy->records, [](const Record* w) { return assembly_of(*w) != nullptr; });
        const Stated& path = *assembly_of(**named);
        finding.evidence.push_back((*named)->at(path.line, "a run of " + path.text));
    }
    diagnosis.findings.push_back(std::move(finding));
}

/// A TRX file knows an assembly's tests by ids that leave out its folder, so it files two copies as one.
void every_test_twice(const ObservedRun& run, Diagnosis& diagnosis) {
    const RunSources& sources = *run.sources;
    const Record* file = sources.reporter();
    if (file == nullptr || !file->is(kind::trx) || file->results.empty() || sources.fact(fact::runner_pid))
        return;
    std::map<std::pair<Text, Text>, std::size_t> times;
    for (const Observation& result : file->results) ++times[{result.id, result.title}];
    // One name twice can be two cases.
    if (times.size() < 2 || std::ranges::any_of(times, [](const auto& test) { return test.second < 2; }))
        return;
    Finding finding{
        .code = rule::assembly_once,
        .severity = Severity::warning,
        .message = fmt::format("each of the {} has more than one result", counted(times.size(), "test")),
        .cause =
            "the usual cause is two copies of one assembly, such as Debug and Release. A TRX file names only "
            "the first; a --diag log has both",
        .evidence = {file->at(file->results.front().line,
                              "it has " + counted(file->results.size(), "result"))},
        .step = std::string(step::run_tests)};
    for (const auto& [test, count] : times) finding.tests.push_back(test.second);
    diagnosis.findings.push_back(std::move(finding));
}

void names_stable(const ObservedRun& run, Diagnosis& diagnosis) {
    const TestCases listed = run.tests_where([](const TestCase& test) {
        return test.listed && !test.request && !test.has_result() && !test.start;
    });
    const TestCases unlisted =
        run.tests_where([](const TestCase& test) { return !test.listed && (test.request || test.report); });
    if (listed.empty() || unlisted.empty() || diagnosis.find(rule::names_stable) != nullptr) return;
    const TestCase& first = *unlisted.front();
    check_names(
        names_of<std::string_view>(unlisted), names_of<std::string_view>(listed),
        {first.request ? first.request.evidence("the selection") : first.report.evidence("the results"),
         listed.front()->listed.evidence("the listing")},
        diagnosis);
}

}  // namespace

void check_names(const std::vector<std::string_view>& gone, const std::vector<std::string_view>& come,
                 std::vector<Evidence> evidence, Diagnosis& diagnosis) {
    std::unordered_map<std::string_view, std::string_view> by_method;
    for (const std::string_view name : come) {
        if (without_arguments(name) != name) by_method.emplace(without_arguments(name), name);
    }
    Finding finding{.code = rule::names_stable,
                    .severity = Severity::warning,
                    .evidence = std::move(evidence),
                    .step = std::string(step::explore)};
    for (const std::string_view name : gone) {
        const auto other = by_method.find(without_arguments(name));
        if (other == by_method.end() || other->first == name) continue;
        if (finding.tests.empty()) {
            finding.cause = fmt::format(
                "at another discovery it is {}. An argument such as the time or a random value is new each "
                "time, "
                "unless the code has changed. Use a fixed value, or give the case a fixed name",
                other->second);
        }
        finding.tests.emplace_back(name);
    }
    if (finding.tests.empty()) return;
    finding.message = counted(finding.tests.size(), "test changes its name", "tests change their names") +
                      " between discovery and run, and so cannot be selected";
    for (Finding& other : diagnosis.findings) {
        const bool is_effect = other.code == rule::input_found || other.code == rule::selected_not_dropped ||
                               other.code == rule::pair_consistent;
        if (is_effect && other.tests == finding.tests) other.follows = finding.code;
    }
    diagnosis.findings.push_back(std::move(finding));
}

void check_identities(const ObservedRun& run, Diagnosis& diagnosis) {
    assembly_once(run, diagnosis);
    if (diagnosis.find(rule::assembly_once) == nullptr) every_test_twice(run, diagnosis);
    names_stable(run, diagnosis);
}

}  // namespace testtape::platform
