#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "analyzers/platform/rules.hpp"
#include "analyzers/platform/stack.hpp"
#include "engine/support/text.hpp"
#include "replay/platform/announcements.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

using Entries = std::vector<const Entry*>;

Entries entries_where(const ObservedRun& run, const auto& holds) {
    Entries entries;
    for (const Entry& entry : run.roster.entries) {
        if (holds(entry)) entries.push_back(&entry);
    }
    return entries;
}

template <class Name>
std::vector<Name> names_of(const Entries& entries) {
    std::vector<Name> names;
    names.reserve(entries.size());
    for (const Entry* entry : entries) names.emplace_back(entry->test.name);
    return names;
}

void results_arrive(const ObservedRun& run, Diagnosis& diagnosis) {
    // A log that is merely cut also ends with results that are yet to be sent.
    const auto never_sent = [&](const Entry& entry) {
        return entry.inner && entry.inner->label == unsent_label && entry.inner.by->damage.empty() &&
               run.end.broke_off();
    };
    // A result that the adapter's own record shows to be dropped has the adapter's finding.
    const bool told = diagnosis.find("result-reportable") != nullptr;
    Entries lost = entries_where(run, [&](const Entry& entry) {
        if (entry.result || entry.in_doubt) return false;
        const bool ran = entry.passed_on || (entry.inner && entry.test.executed != false && !told);
        return never_sent(entry) || (ran && entry.test.reported == false);
    });
    if (lost.empty()) return;
    const auto failed = [](const Entry* entry) { return entry->test.outcome == Outcome::failed; };
    const std::size_t failures = lost.size() - std::ranges::stable_partition(lost, failed).size();
    const auto& witnesses = run.account->witnesses;
    const auto file = std::ranges::find_if(
        witnesses, [](const Witness* w) { return w->is_result_file() && w->shows_reported(); });
    const Witness* reporter = file != witnesses.end() ? *file : run.account->reporter();
    Finding finding{
        .code = "results-arrive",
        .severity = Severity::error,
        .message = fmt::format("{} missing from {}",
                               counted(lost.size(), "test finished and is", "tests finished and are"),
                               file != witnesses.end() ? file_name(reporter->source.name) : "the results"),
        .tests = names_of<std::string>(lost),
        .step = std::string(step::test_output)};
    if (failures > 0) finding.message += fmt::format("; {} failed", grouped(failures));
    if (run.end.broke_off())
        finding.cause = "a host sends its results in batches, and the last one never left it";
    if (const auto& inner = lost.front()->inner)
        finding.evidence.push_back(inner.evidence(lost.front()->test.name + " finishes"));
    if (reporter != nullptr)
        finding.evidence.push_back(
            reporter->at(reporter->end.value_or(1), "it has " + counted(reporter->results.size(), "result")));
    diagnosis.findings.push_back(std::move(finding));
}

void selected_not_dropped(const ObservedRun& run, Diagnosis& diagnosis) {
    constexpr std::string_view code = "selected-not-dropped";
    if (run.end.how != Ending::finished || !run.roster.all_results || diagnosis.find(code) != nullptr) return;
    const Entries absent =
        entries_where(run, [](const Entry& e) { return e.request && !e.finished() && !e.in_doubt; });
    if (run.count(&Entry::request) > 0 && run.count(&Entry::in_doubt) == 0) {
        diagnosis.settle(code);
        if (absent.empty()) diagnosis.settle("input-found");
    }
    if (absent.empty()) return;
    diagnosis.findings.push_back(
        {.code = std::string(code),
         .severity = Severity::warning,
         .message = counted(absent.size(), "selected test got no result", "selected tests got no result"),
         .tests = names_of<std::string>(absent),
         .evidence = {absent.front()->request.evidence(absent.front()->test.name + " was selected")},
         .step = std::string(step::engine_run)});
}

bool has_results(const Account* account) {
    return std::ranges::any_of(account->witnesses, [](const Witness* witness) {
        const auto any = [](const StatedTotals& totals) { return totals.find(count::total) > 0; };
        return !witness->results.empty() || std::ranges::any_of(witness->totals, any) ||
               std::ranges::any_of(witness->session_totals, any);
    });
}

void tests_ran(const ObservedRun& run, Diagnosis& diagnosis) {
    const Account& account = *run.account;
    if (run.results() != 0 || run.count(&Entry::finished) > 0 || diagnosis.find("totals-agree") != nullptr)
        return;
    const Said code = account.fact(fact::exit_code);
    const Said verdict = account.fact(fact::verdict);
    const bool green = code ? code.is("0") : !verdict || verdict.is("passed");
    if (run.end.broke_off() && !code.is("0")) return;
    Finding finding{.code = "tests-ran",
                    .severity = Severity::note,
                    .message = "no test ran",
                    .step = std::string(step::engine_run)};
    if (std::ranges::any_of(*account.invocation, has_results)) {
        finding.message += " in this assembly, though some did in others";
    } else if (green) {
        finding.severity = Severity::warning;
        finding.message += code ? ", and the exit code is 0" : ", and nothing marks the run as failed";
    }
    if (code) finding.evidence.push_back(code.evidence("the exit code is " + code.text()));
    if (const Said no_match = account.own_fact(fact::no_match)) {
        finding.cause = "the filter matches no test";
        finding.evidence.push_back(no_match.evidence(finding.cause));
    } else if (const Said no_tests = account.own_fact(fact::no_tests)) {
        finding.cause = "no adapter offered a test in this assembly";
        finding.evidence.push_back(no_tests.evidence(finding.cause));
    }
    if (finding.severity == Severity::warning && !account.fact(fact::platform).is("mtp") &&
        !finding.cause.empty())
        finding.cause += ". To fail such a run, add  -- RunConfiguration.TreatNoTestsAsError=true";
    diagnosis.findings.push_back(std::move(finding));
}

bool has_failure(const Account* account) {
    return std::ranges::any_of(account->witnesses, [](const Witness* witness) {
        const auto any = [](const StatedTotals& totals) { return totals.find(count::failed) > 0; };
        return std::ranges::count(witness->results, Outcome::failed, &Reported::outcome) > 0 ||
               std::ranges::any_of(witness->totals, any) || std::ranges::any_of(witness->session_totals, any);
    });
}

void verdict_explained(const ObservedRun& run, Diagnosis& diagnosis) {
    const Account& account = *run.account;
    const Said verdict = account.fact(fact::verdict);
    const auto broke_off = [](const Account* other) { return end_of(*other).broke_off(); };
    if (!verdict.is("failed") || !verdict.by->is_result_file() ||
        verdict.by != verdict.by->siblings.front() || !verdict.by->damage.empty() ||
        !diagnosis.findings.empty() || std::ranges::any_of(*account.invocation, has_failure) ||
        std::ranges::any_of(*account.invocation, broke_off))
        return;
    Finding finding{.code = "verdict-explained",
                    .severity = Severity::warning,
                    .message = fmt::format("{} marks the run as failed, though no test failed",
                                           file_name(verdict.by->source.name)),
                    .evidence = {verdict.evidence("the run failed")},
                    .step = std::string(step::test_output)};
    for (const Witness* part : verdict.by->siblings) {
        const auto suite = std::ranges::find_if(part->suite_results, [](const Reported& result) {
            return result.outcome == Outcome::failed && !result.message.empty();
        });
        if (suite != part->suite_results.end()) {
            finding.cause = fmt::format("{}: {}", suite->title(), gist_of(suite->message));
            finding.evidence.push_back(part->at(suite->line, suite->title() + " failed"));
        } else if (!part->errors.empty()) {
            finding.cause = gist_of(part->errors.front().text);
            finding.evidence.push_back(part->at(part->errors.front().line, "an error"));
        }
        if (!finding.cause.empty()) break;
    }
    diagnosis.findings.push_back(std::move(finding));
}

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

void check_tests(const ObservedRun& run, Diagnosis& diagnosis) {
    if (run.account->is_listing()) return;
    results_arrive(run, diagnosis);
    selected_not_dropped(run, diagnosis);
    tests_ran(run, diagnosis);
    assembly_once(run, diagnosis);
    if (diagnosis.find("assembly-once") == nullptr) every_test_twice(run, diagnosis);
    names_stable(run, diagnosis);
    verdict_explained(run, diagnosis);
}

}  // namespace testtape::platform
