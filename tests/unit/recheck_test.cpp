#include <catch2/catch.hpp>

#include "tests/unit/rehearsal.hpp"

namespace testtape::test {
namespace {

/// A run in which F0.t1 fails in the batches that `fails_in` picks.
struct Choosy : Rehearsal {
    Choosy(std::vector<run::Suite> given, const std::function<bool(const run::Batch&)>& fails_in)
        : Rehearsal(std::move(given), [this, fails_in](const std::string& name, int) {
              return Behaviour{name == "F0.t1" && fails_in(hosts.stays.back().batch) ? Does::fails
                                                                                     : Does::passes};
          }) {}
};

}  // namespace

TEST_CASE("a failure in a spread run counts only if the suite's own order has it too", "[scheduler]") {
    const bool is_real = GENERATE(false, true);
    const bool goes_on = GENERATE(false, true);
    Choosy rehearsal({suite_of(4, 3)}, [&](const run::Batch& batch) { return is_real || !batch.native; });
    rehearsal.run(spread({.jobs = 2, .continue_on_failure = goes_on}));
    const auto& last = rehearsal.hosts.stays.back();
    CHECK((last.batch.native && last.batch.repeat && last.batch.items.size() == 12));
    for (const auto& stay : rehearsal.hosts.stays) CHECK_FALSE(overlap(stay, last));
    CHECK(rehearsal.hosts.stays.size() == 3);
    CHECK(rehearsal.summary.lines.size() == 12);
    CHECK(rehearsal.summary.count(Outcome::failed) == (is_real ? 1 : 0));
    CHECK(rehearsal.whole == (goes_on || !is_real));
    if (!is_real) CHECK(rehearsal.findings == Findings{{"spreads-safely", {"F0.t1"}}});
    if (!is_real) CHECK(rehearsal.progress.passed == 12);
}

TEST_CASE("a failure that only the confirming host sees counts", "[scheduler]") {
    Rehearsal rehearsal({suite_of(2, 2)}, [](const std::string& name, int before) {
        return Behaviour{name == (before == 0 ? "F0.t0" : "F1.t1") ? Does::fails : Does::passes};
    });
    rehearsal.run(spread({.jobs = 2}));
    REQUIRE(rehearsal.summary.count(Outcome::failed) == 1);
    CHECK(rehearsal.summary.failures_by_type()[0].failures[0].test->name == "F1.t1");
}

TEST_CASE("a test that passes only in a host of its own depends on order, and fails", "[scheduler]") {
    const run::Options options{.jobs = 2,
                               .strategy = GENERATE(run::Strategy::native, run::Strategy::smart),
                               .retries = GENERATE(1U, 3U)};
    Choosy rehearsal({suite_of(2, 3)}, [](const run::Batch& batch) { return batch.items.size() > 1; });
    rehearsal.run(options);
    CHECK(rehearsal.findings == Findings{{"order-independent", {"F0.t1"}}});
    CHECK(rehearsal.summary.count(Outcome::failed) == 1);
    CHECK(rehearsal.summary.flaky() == 0);
    const std::size_t before_retry = options.strategy == run::Strategy::native ? 1 : 3;
    CHECK(rehearsal.hosts.stays.size() == before_retry + 1 + options.retries);
}

TEST_CASE("the tests that an unlisted suite turns out to have are retried and checked in place",
          "[scheduler]") {
    Rehearsal rehearsal({run::Suite{.path = "suite", .unlisted = true}}, only("F0.t1", {Does::fails}, 1));
    rehearsal.hosts.hidden = suite_of(2, 2);
    rehearsal.run({.retries = 1});
    std::vector<std::size_t> sizes;
    sizes.reserve(rehearsal.hosts.stays.size());
    for (const auto& stay : rehearsal.hosts.stays) sizes.push_back(stay.batch.items.size());
    CHECK(sizes == std::vector<std::size_t>{0, 1, 4});
    CHECK(rehearsal.summary.count(Outcome::passed) == 4);
    CHECK(rehearsal.findings == Findings{{"flaky", {"F0.t1"}}});
}

TEST_CASE("a retry of the whole suite needs no further check", "[scheduler]") {
    Rehearsal rehearsal({suite_of(1, 1)}, only("F0.t0", {Does::fails}, 1));
    rehearsal.run({.retries = 1});
    CHECK(rehearsal.hosts.stays.size() == 2);
    CHECK(rehearsal.findings == Findings{{"flaky", {"F0.t0"}}});
}

TEST_CASE("a pass on a retry that cannot be checked in its place is no pass", "[scheduler]") {
    Rehearsal rehearsal({suite_of(1, 3)}, [](const std::string& name, int before) {
        if (name == "F0.t0" && before > 0) return Behaviour{Does::breaks_host};
        return Behaviour{name == "F0.t1" && before == 0 ? Does::fails : Does::passes};
    });
    rehearsal.run({.retries = 1});
    CHECK(rehearsal.findings == Findings{{"framework-answers", {"F0.t1"}}});
    CHECK(rehearsal.summary.count(Outcome::passed) == 2);
}

TEST_CASE("the tests behind a flaky one at which the framework stopped are run", "[scheduler]") {
    Rehearsal rehearsal({suite_of(1, 3)}, [](const std::string& name, int before) {
        if (before > 0) return Behaviour();
        return Behaviour{name == "F0.t0" ? Does::fails : Does::is_unreached};
    });
    rehearsal.run({.retries = 1});
    CHECK(rehearsal.summary.count(Outcome::passed) == 3);
}

TEST_CASE("the suites of one queue take turns unless they are spread", "[scheduler]") {
    std::vector suites = {suite_of(1, 2, {}, "a"), suite_of(1, 2, {}, "b"), suite_of(1, 2, {}, "c")};
    suites[0].queue = suites[1].queue = "same";
    const bool is_spread = GENERATE(false, true);
    Rehearsal rehearsal(suites, only("", {}));
    rehearsal.run(is_spread ? spread({.jobs = 3}) : run::Options{.jobs = 3});
    CHECK(rehearsal.hosts.most_at_once == (is_spread ? 3 : 2));
}

TEST_CASE("a suite with a group runs one test at a time", "[scheduler]") {
    std::vector suites = {suite_of(2, 2), suite_of(2, 2)};
    suites[1].items[0].resources = {"database"};
    const run::Plan plan = run::make_plan(suites, {});
    REQUIRE(plan.batches.size() == 2);
    CHECK((plan.batches[0].native && !plan.batches[1].native));
}

TEST_CASE("a slow test is named, and goes on", "[scheduler]") {
    Rehearsal rehearsal({suite_of(1, 3)}, only("F0.t1", {.lasts = 150s}));
    rehearsal.run({});
    CHECK(rehearsal.summary.count(Outcome::passed) == 3);
    CHECK(rehearsal.findings.empty());
    CHECK(rehearsal.notices == std::vector<std::string>{"F0.t1 is slow: it has been running for 60 s",
                                                        "F0.t1 is slow: it has been running for 120 s"});
}

TEST_CASE("a plan's time is known only from history", "[scheduler]") {
    const run::Options options = spread({.jobs = 2, .cores = 2});
    const auto time_of = [&](const std::vector<run::Suite>& suites) {
        return run::expected_time(run::make_plan(suites, options), suites, options);
    };
    CHECK(time_of({suite_of(4, 5, 1s)}) == Ticks(11s));
    CHECK_FALSE(time_of({suite_of(4, 5)}));
}

}  // namespace testtape::test
