#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "analyzers/platform/entries.hpp"
#include "analyzers/platform/rules.hpp"
#include "analyzers/platform/stack.hpp"
#include "engine/support/text.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

std::string target_framework_of(const Account& account) {
    // Only the folder has a suffix such as -windows.
    const std::string in_path = target_framework_in(account.assembly());
    const Said stated = account.version(version::target_framework);
    return in_path.empty() && stated ? stated.text() : in_path;
}

/// A build for another target framework is meant to run the same tests again.
bool is_copy(const Account& one, const Account& other) {
    return !one.assembly().empty() && assembly_key(one.assembly()) == assembly_key(other.assembly()) &&
           !same_path(one.assembly(), other.assembly()) && !other.is_listing() &&
           target_framework_of(one) == target_framework_of(other);
}

void assembly_once(const ObservedRun& run, Diagnosis& diagnosis) {
    const Account& account = *run.account;
    const auto& all = *account.invocation;
    const auto place = std::ranges::find(all, &account);
    const auto earlier =
        std::find_if(all.begin(), place, [&](const Account* other) { return is_copy(account, *other); });
    if (earlier == place) return;
    std::unordered_set<std::string> there;
    if (const Witness* reporter = (*earlier)->reporter()) {
        for (const Reported& result : reporter->results) there.insert(result.title());
    }
    const Entries twice =
        entries_where(run, [&](const Entry& e) { return e.result && there.contains(e.result->title()); });
    if (twice.empty() && !there.empty() && run.count(&Entry::result) > 0) return;
    Finding finding{.code = "assembly-once",
                    .severity = Severity::warning,
                    .message = twice.empty() ? "two copies of this assembly were run"
                                             : counted(twice.size(), "test") +
                                                   " ran twice, from two copies of this assembly",
                    .cause = fmt::format("the command was given both {} and {}. Narrow its pattern to one",
                                         (*earlier)->assembly(), account.assembly()),
                    .tests = names_of<std::string>(twice),
                    .step = std::string(step::run_tests)};
    for (const Account* copy : {*earlier, &account}) {
        const auto named =
            std::ranges::find_if(copy->witnesses, [](const Witness* w) { return w->assembly.has_value(); });
        finding.evidence.push_back(
            (*named)->at((*named)->assembly->line, "a run of " + (*named)->assembly->text));
    }
    diagnosis.findings.push_back(std::move(finding));
}

/// A TRX file knows an assembly's tests by ids that leave out its folder, so it files two copies as one.
void every_test_twice(const ObservedRun& run, Diagnosis& diagnosis) {
    const Account& account = *run.account;
    const Witness* file = account.reporter();
    if (file == nullptr || !file->is(kind::trx) || file->results.empty() || account.fact(fact::runner_pid))
        return;
    std::map<std::pair<std::string_view, std::string>, std::size_t> times;
    for (const Reported& result : file->results) ++times[{result.id, result.title()}];
    // One name twice can be two cases.
    if (times.size() < 2 || std::ranges::any_of(times, [](const auto& test) { return test.second < 2; }))
        return;
    Finding finding{
        .code = "assembly-once",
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
    const Entries listed = entries_where(
        run, [](const Entry& e) { return e.listed && !e.request && !e.finished() && !e.start; });
    const Entries unlisted =
        entries_where(run, [](const Entry& e) { return !e.listed && (e.request || e.result); });
    if (listed.empty() || unlisted.empty() || diagnosis.find("names-stable") != nullptr) return;
    const Entry& first = *unlisted.front();
    check_names(
        names_of<std::string_view>(unlisted), names_of<std::string_view>(listed),
        {first.request ? first.request.evidence("the selection") : first.result.evidence("the results"),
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
    Finding finding{.code = "names-stable",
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
        const bool is_effect = other.code == "input-found" || other.code == "selected-not-dropped" ||
                               other.code == "pair-consistent";
        if (is_effect && other.tests == finding.tests) other.follows = finding.code;
    }
    diagnosis.findings.push_back(std::move(finding));
}

void check_identities(const ObservedRun& run, Diagnosis& diagnosis) {
    assembly_once(run, diagnosis);
    if (diagnosis.find("assembly-once") == nullptr) every_test_twice(run, diagnosis);
    names_stable(run, diagnosis);
}

}  // namespace testtape::platform
