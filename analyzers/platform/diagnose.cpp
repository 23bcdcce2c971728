#include "analyzers/platform/diagnose.hpp"

#include <algorithm>
#include <utility>

#include "analyzers/platform/rules.hpp"
#include "analyzers/platform/story.hpp"
#include "replay/platform/exit_codes.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

std::optional<std::size_t> reported_as(Outcome outcome, std::string_view word, const ObservedRun& run) {
    if (run.roster.all_results)
        return run.count([&](const Entry& e) { return e.result && e.result->outcome == outcome; });
    for (const Witness* witness : run.account->witnesses) {
        const StatedTotals* summary = witness->summary();
        const auto stated = summary != nullptr ? summary->find(word).value_or(0) : -1;
        if (stated >= 0 && summary->find(count::total)) return static_cast<std::size_t>(stated);
    }
    return std::nullopt;
}

std::size_t unnamed_failures(const ObservedRun& run, const TestRun& named) {
    if (run.roster.all_results) return 0;
    const bool mixed = std::ranges::any_of(run.account->witnesses, [](const Witness* witness) {
        return witness->unplaced != nullptr && witness->unplaced != witness;
    });
    if (mixed) return 0;
    // This exit code says that a test failed, and no more.
    std::int64_t stated = application_exit(*run.account).is("2") ? 1 : 0;
    for (const Witness* witness : run.account->witnesses) {
        if (const StatedTotals* summary = witness->summary())
            stated = std::max(stated, summary->find(count::failed).value_or(0));
    }
    const std::int64_t failed = std::ranges::count_if(named.tests, [](const TestCase& test) {
        return test.outcome == Outcome::failed && test.reported != false;
    });
    return static_cast<std::size_t>(std::max<std::int64_t>(stated - failed, 0));
}

/// Adds to what the adapter's own record covers.
void add_coverage(const ObservedRun& run, Diagnosis& diagnosis) {
    const Account& account = *run.account;
    if (diagnosis.naming.location.empty()) diagnosis.naming.location = account.assembly();
    for (const Entry& entry : run.roster.entries) {
        if (entry.result && !entry.test.name.ends_with(entry.result->name))
            diagnosis.naming.shown_as.push_back({entry.test.name, entry.result->name});
    }
    if (account.is_listing()) return;
    Coverage& coverage = diagnosis.coverage;
    coverage.reported_count = run.results();
    coverage.passed_count = reported_as(Outcome::passed, count::passed, run);
    coverage.failed_count = reported_as(Outcome::failed, count::failed, run);
    coverage.unnamed_failures = unnamed_failures(run, diagnosis.run);
    coverage.only_decided = !run.roster.all_results || account.reporter()->is(kind::console);
    coverage.reported = run.roster.all_results || coverage.reported_count == 0U;
    coverage.results = std::ranges::any_of(account.witnesses, [](const Witness* witness) {
        return witness->is_result_file() && !witness->shows_reported() && witness->has_all_results();
    });
}

void check(const ObservedRun& run, Diagnosis& diagnosis) {
    if (run.account->stands_apart()) return;
    check_end(run, diagnosis);
    check_files(run, diagnosis);
    check_tests(run, diagnosis);
    std::ranges::stable_sort(diagnosis.findings, std::greater(), &Finding::severity);
}

}  // namespace

Diagnosis diagnose(const Account& account, std::vector<TestCase> listed) {
    const bool has_tree = !listed.empty();
    const ObservedRun run = observe(account, std::move(listed));
    Diagnosis diagnosis{.run = to_test_run(run), .headline = headline_of(run), .story = story_of(run)};
    add_coverage(run, diagnosis);
    const auto is_console = [](const Witness* witness) { return witness->is(kind::console); };
    diagnosis.coverage.assembly = has_tree
                                      ? run.roster.strangers == 0
                                      : account.is_listing() && diagnosis.run.complete && !account.filter();
    diagnosis.naming.for_display = !has_tree && run.count([&](const Entry& entry) {
        return entry.result ? is_console(entry.result.by) : entry.listed && is_console(entry.listed.by);
    }) > 0;
    check(run, diagnosis);
    return diagnosis;
}

void add_account(const Account& account, Diagnosis& diagnosis) {
    const ObservedRun run = observe(account, std::exchange(diagnosis.run.tests, {}));
    complete(diagnosis.run, run);
    add_coverage(run, diagnosis);
    if (run.end.how == Ending::finished && diagnosis.find("run-complete") == nullptr)
        diagnosis.run.complete = true;
    if (run.end.how > Ending::finished && !run.end.shared) diagnosis.run.complete = false;
    if (diagnosis.run.complete) diagnosis.settle("run-complete");
    if (!account.is_listing() && !account.witnesses.empty()) diagnosis.story.push_back(epilogue_of(run));
    check(run, diagnosis);
}

}  // namespace testtape::platform
