#include "replay/platform/junit_miscounts.hpp"

#include <algorithm>

#include "replay/platform/counters.hpp"
#include "schemas/results.hpp"

namespace testtape::platform {
namespace {

constexpr std::int64_t any_number = std::int64_t{1} << 50U;

/// What the tests of a suite show.
struct ListedCases {
    std::int64_t tests = 0;
    std::int64_t failed = 0;
    std::int64_t errors = 0;  ///< Of those.
    std::int64_t skipped = 0;
    std::int64_t repeats = 0;            ///< Tests with the name of an earlier one.
    std::int64_t repeated_failures = 0;  ///< Of tests whose name is not theirs alone.
    std::int64_t extra_marks = 0;        ///< Beyond one in a test.
    std::int64_t teardowns = 0;          ///< Errors that pytest had after a test.
    std::int64_t stand_ins = 0;          ///< Failures of a hook or a file, listed as if they were tests.
    std::int64_t instant_passes = 0;
    std::int64_t reruns = 0;
    std::int64_t suite_errors = 0;
    std::int64_t failed_suites = 0;  ///< Ant counts a class that does not load as a test.
    std::int64_t suites = 0;

    void add(const ListedCases& other) {
        for (const auto member :
             {&ListedCases::tests, &ListedCases::failed, &ListedCases::errors, &ListedCases::skipped,
              &ListedCases::repeats, &ListedCases::repeated_failures, &ListedCases::extra_marks,
              &ListedCases::teardowns, &ListedCases::stand_ins, &ListedCases::instant_passes,
              &ListedCases::reruns, &ListedCases::suite_errors, &ListedCases::failed_suites,
              &ListedCases::suites}) {
            this->*member += other.*member;
        }
    }
};

/// What the writer of a file does throughout.
struct Habits {
    bool counts_unlisted = false;  ///< Mocha counts each test that is declared, and pytest each subtest.
    bool lists_todos = false;      ///< Jest does so as passed in no time, and does not count them.
};

Habits habits_of(const Record& run) {
    const Stated* stated = run.fact(results::group::file, results::fact::title);
    const std::string_view title = stated != nullptr ? stated->text : std::string_view();
    const bool is_mocha = title == "Mocha Tests" ||
                          (!run.suite_results.empty() && run.suite_results.front().name == "Root Suite");
    // Versions of pytest without subtests give no title.
    return {.counts_unlisted = is_mocha || (title == "pytest tests" && !run.results.empty()),
            .lists_todos = title == "jest tests"};
}

/// Of gotestsum, Mocha and Jest.
bool is_stand_in(const Observation& test) {
    return test.name == "TestMain" || contains(test.name, "\" hook") ||
           contains(test.name, "Test execution failure:") ||
           contains(test.full_name, "Test suite failed to run");
}

struct Namesakes {
    std::int64_t all = 0;
    std::int64_t seen = 0;
};

ListedCases listed_of(const Observation& test, const Namesakes& namesakes) {
    const auto one_if = [](bool holds) -> std::int64_t { return holds ? 1 : 0; };
    const bool failed = test.outcome == Outcome::failed;
    const bool is_error = test.status == "error";
    return {.tests = 1,
            .failed = one_if(failed),
            .errors = one_if(is_error),
            .skipped = one_if(test.outcome == Outcome::skipped),
            .repeats = one_if(namesakes.seen > 0),
            .repeated_failures = one_if(failed && namesakes.all > 1),
            .extra_marks = std::ranges::count(test.label.view(), ' '),
            .teardowns = one_if(is_error && contains(test.message, "teardown")),
            .stand_ins = one_if(failed && is_stand_in(test)),
            .instant_passes = one_if(test.outcome == Outcome::passed && test.duration == Ticks()),
            .reruns = one_if(contains(test.label, "rerun") || contains(test.label, "flaky"))};
}

std::string parent_of(const Observation& result) {
    const auto point = result.id.view().rfind('.');
    return std::string(result.id.view().substr(0, point == std::string::npos ? 0 : point));
}

/// The tests that are directly in each suite, by its id.
TextMap<ListedCases> list_by_suite(const Record& run) {
    const auto key_of = [](const Observation& test) {
        return parent_of(test) + ' ' + std::string(test.full_name);
    };
    TextMap<Namesakes> names;
    for (const Observation& test : run.results) ++names[key_of(test)].all;
    TextMap<ListedCases> by_suite;
    for (const Observation& test : run.results) {
        Namesakes& namesakes = names[key_of(test)];
        by_suite[parent_of(test)].add(listed_of(test, namesakes));
        ++namesakes.seen;
    }
    return by_suite;
}

/// `nested` is the part of `listed` that is in inner suites. Writers disagree on whether a suite counts those
/// suites, their tests, or neither.
void check(Counters& counters, const Habits& habits, const ListedCases& listed, const ListedCases& nested) {
    // Depending on its version, Surefire counts each attempt, each test, or only the last round.
    if (listed.reruns > 0) return;
    const std::int64_t unlisted =
        habits.counts_unlisted ? any_number : counters.sum({"disabled"}).value_or(0);
    const auto tally = [&](std::int64_t ListedCases::* kind) {
        // Some writers count each mark of a test.
        return Tally(listed.*kind)
            .or_more(listed.extra_marks)
            .or_without(nested.*kind)
            .or_more(nested.suites);
    };
    // Some count a test once that they list for each attempt or phase. Some leave the skipped out, or the
    // errors.
    counters.check("test", {"tests"},
                   tally(&ListedCases::tests)
                       .or_more(listed.teardowns + listed.failed_suites + unlisted)
                       .or_fewer(listed.repeats + listed.stand_ins)
                       .or_fewer(habits.lists_todos ? listed.instant_passes : 0)
                       .or_without(listed.skipped)
                       .or_without(listed.errors));
    // Writers disagree on what is an error and what a failure, and some count only the latter.
    if (counters.sum({"failures"})) {
        counters.check("failed test", {"failures", "errors"},
                       tally(&ListedCases::failed)
                           .or_more(std::max(listed.suite_errors, listed.failed_suites))
                           .or_fewer(listed.repeated_failures + listed.stand_ins)
                           .or_without(counters.sum({"errors"}) ? 0 : listed.errors));
    }
    // Many leave this counter at 0.
    if (counters.sum({"skipped", "skips", "skip"}) > 0) {
        counters.check("skipped test", {"skipped", "skips", "skip"},
                       tally(&ListedCases::skipped).or_more(unlisted).or_fewer(listed.skipped));
    }
}

/// Checks each suite of a run, and gives all that the run lists.
ListedCases check_suites(const Record& run, std::vector<Stated>& found) {
    const Habits habits = habits_of(run);
    TextMap<ListedCases> own = list_by_suite(run);
    TextMap<ListedCases> nested;
    for (std::size_t i = 0; i < std::min(run.suite_results.size(), run.totals.size()); ++i) {
        const Observation& suite = run.suite_results[i];
        const bool needs_name = !suite.name.empty() && run.totals.size() > 1;
        Counters counters(run.totals[i], needs_name ? fmt::format("its suite {}", suite.name) : "it", found);
        const ListedCases inner = nested[suite.id];
        ListedCases listed = own[suite.id];
        listed.add(inner);
        // An error outside of any test shows in the suite's own elements.
        if (!suite.status.empty())
            listed.suite_errors += std::min(counters.sum({"errors"}).value_or(0), std::int64_t{INT32_MAX});
        if (suite.outcome == Outcome::failed) ++listed.failed_suites;
        check(counters, habits, listed, inner);
        ++listed.suites;
        nested[parent_of(suite)].add(listed);
    }
    ListedCases all = own[""];
    all.add(nested[""]);
    return all;
}

}  // namespace

std::vector<Stated> junit_miscounts(std::span<const Record* const> session) {
    std::vector<Stated> found;
    ListedCases all;
    for (const Record* run : session) {
        if (run->fact(results::group::file, results::fact::unit) != nullptr) return {};
        all.add(check_suites(*run, found));
    }
    if (!found.empty()) return found;
    // A file without suites has no run, so its totals are the record's own.
    const Record& first = *session.front();
    for (const StatedTotals& totals : first.id == 0 ? std::span(first.totals) : session_totals(first)) {
        Counters counters(totals, "it", found);
        // Newman has no other counter here than that of its requests, each of which is a suite.
        if (totals.counts.size() == 1 && all.suites > 0 && totals.find("tests") == all.suites) continue;
        // gotestsum counts the compiler's errors here, and Pester each block with a test that never ran.
        ListedCases listed = all;
        if (all.failed > 0) listed.suite_errors += counters.sum({"errors"}).value_or(0);
        check(counters, habits_of(first), listed, {});
    }
    return found;
}

}  // namespace testtape::platform
