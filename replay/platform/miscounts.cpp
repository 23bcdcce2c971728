#include "replay/platform/miscounts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "replay/platform/counters.hpp"
#include "replay/platform/junit_miscounts.hpp"
#include "schemas/platform.hpp"
#include "schemas/results.hpp"

namespace testtape::platform {
namespace {

using Records = std::span<const Record* const>;

/// The results that some totals are about.
class Listed {
public:
    explicit Listed(Records runs) : runs_(runs) {}

    [[nodiscard]] std::int64_t tests(auto is) const { return count(&Record::results, is); }
    [[nodiscard]] std::int64_t suites(auto is) const { return count(&Record::suite_results, is); }

    /// Assemblies that failed before they had any test.
    [[nodiscard]] std::int64_t unloaded() const {
        return std::ranges::count_if(runs_, [](const Record* run) {
            return run->results.empty() && !run->suite_results.empty() &&
                   run->suite_results.back().outcome == Outcome::failed;
        });
    }

private:
    [[nodiscard]] std::int64_t count(Observations Record::* list, auto is) const {
        std::int64_t sum = 0;
        for (const Record* run : runs_) sum += std::ranges::count_if(run->*list, is);
        return sum;
    }

    Records runs_;
};

constexpr auto any = [](const Observation&) { return true; };

auto with(Outcome outcome) {
    return [=](const Observation& result) { return result.outcome == outcome; };
}

auto with(std::string_view status) {
    return [=](const Observation& result) { return result.status == status; };
}

void check_trx(Counters& counters, const Listed& listed) {
    // Some writers count the parents of data rows and of ordered tests.
    const auto with_parents = [&](auto is) { return Tally(listed.tests(is)).or_more(listed.suites(is)); };
    counters.check("test", {"total"}, with_parents(any));
    counters.check("passed test", {"passed"},
                   with_parents(with(Outcome::passed)).or_fewer(listed.tests(with("PassedButRunAborted"))));
    // VSTest counts no other failure than `Failed`, and xUnit has errors of its fixtures, which have no
    // result.
    const std::int64_t failed = listed.tests(with(Outcome::failed));
    counters.check("failed test", {"failed", "error", "timeout", "aborted"},
                   with_parents(with(Outcome::failed))
                       .or_fewer(failed - listed.tests(with("Failed")))
                       .or_more(counters.sum({"error"}).value_or(0)));
    // VSTest never fills this counter.
    if (counters.sum({"notExecuted"}) != 0) {
        const std::int64_t others = listed.tests(with(Outcome::not_run)) + listed.tests(with(Outcome::other));
        counters.check("skipped test", {"notExecuted"}, with_parents(with(Outcome::skipped)).or_more(others));
    }
}

void check_nunit2(Counters& counters, const Listed& listed) {
    // NUnit 2 leaves out the tests that did not run, and NUnit 3's writer of this format does not.
    const std::int64_t invalid = listed.tests(with(Outcome::not_run));
    const std::int64_t skipped = listed.tests(with(Outcome::skipped));
    counters.check("test", {"total"}, Tally(listed.tests(any)).or_without(invalid).or_without(skipped));
    // That writer lists an invalid test as a failure, and counts a failure with an unknown label as skipped.
    const std::int64_t elsewhere =
        counters.sum({"invalid", "skipped"}).value_or(0) - invalid - listed.tests(with("Skipped"));
    // Pester counts a script that does not load as an error.
    const std::int64_t scripts = std::min(counters.sum({"errors"}).value_or(0) - listed.tests(with("Error")),
                                          listed.suites(with(Outcome::failed)));
    counters.check(
        "failed test", {"failures", "errors"},
        Tally(listed.tests(with(Outcome::failed))).or_more(invalid).or_more(scripts).or_fewer(elsewhere));
    // Since version 2.5, writers disagree on whether this includes the tests that a filter left out.
    if (!counters.sum({"ignored", "skipped", "invalid"}))
        counters.check("skipped test", {"not-run"}, Tally(skipped).or_more(invalid));
}

void check_nunit3(Counters& counters, const Listed& listed) {
    // Some versions leave tests with warnings out of the total. Pester counts a script that does not load.
    counters.check(
        "test", {"total"},
        Tally(listed.tests(any)).or_without(listed.tests(with("Warning"))).or_more(listed.unloaded()));
    counters.check("passed test", {"passed"}, Tally(listed.tests(with(Outcome::passed))));
    counters.check("failed test", {"failed"},
                   Tally(listed.tests(with(Outcome::failed))).or_more(listed.unloaded()));
    counters.check("skipped test", {"skipped"}, Tally(listed.tests(with(Outcome::skipped))));
    counters.check("inconclusive test", {"inconclusive"}, Tally(listed.tests(with("Inconclusive"))));
}

void check_xunit(Counters& counters, const Listed& listed, const Record& run) {
    // Version 1 counts a class that fails as a test. Version 3 counts explicit tests, which its file in the
    // format of version 1 does not list.
    const std::int64_t classes = listed.suites(with(Outcome::failed));
    const std::int64_t not_run = listed.tests(with(Outcome::not_run));
    const Stated* writer = run.fact(results::group::file, results::fact::test_framework);
    const bool hides =
        writer != nullptr && writer->text.starts_with("xUnit.net v3") && !counters.sum({"not-run"});
    const std::int64_t unlisted = hides ? counters.sum({"total"}).value_or(0) : 0;
    counters.check("test", {"total"},
                   Tally(listed.tests(any)).or_without(not_run).or_more(classes).or_more(unlisted));
    counters.check("passed test", {"passed"}, Tally(listed.tests(with(Outcome::passed))));
    counters.check("failed test", {"failed"}, Tally(listed.tests(with(Outcome::failed))).or_more(classes));
    counters.check("skipped test", {"skipped"}, Tally(listed.tests(with(Outcome::skipped))));
}

void check(const StatedTotals& totals, Records runs, std::vector<Stated>& found) {
    Counters counters(totals, "it", found);
    const Record& first = *runs.front();
    if (first.is(kind::trx)) check_trx(counters, Listed(runs));
    if (first.is(kind::nunit2)) check_nunit2(counters, Listed(runs));
    if (first.is(kind::nunit3)) check_nunit3(counters, Listed(runs));
    if (first.is(kind::xunit)) check_xunit(counters, Listed(runs), first);
}

}  // namespace

std::vector<Stated> miscounts(Records session) {
    // What a damaged file lacks may be in the part that was lost.
    if (session.empty() || !session.front()->damage.empty()) return {};
    if (session.front()->is(kind::junit)) return junit_miscounts(session);
    std::vector<Stated> found;
    for (const Record* const& run : session) {
        for (const StatedTotals& totals : run->totals) check(totals, {&run, 1}, found);
    }
    // The totals of the file mostly repeat a fault in those of an assembly.
    if (!found.empty()) return found;
    for (const StatedTotals& totals : session_totals(*session.front())) check(totals, session, found);
    return found;
}

}  // namespace testtape::platform
