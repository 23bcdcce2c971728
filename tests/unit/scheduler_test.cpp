#include "engine/run/scheduler.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "engine/run/shards.hpp"
#include "tests/unit/rehearsal.hpp"

namespace testtape::test {
namespace {

std::vector<std::size_t> sizes_in(const run::Plan& plan) {
    std::vector<std::size_t> sizes;
    sizes.reserve(plan.batches.size());
    for (const run::Batch& batch : plan.batches) sizes.push_back(batch.items.size());
    return sizes;
}

using Sizes = std::vector<std::size_t>;

Sizes planned(const std::vector<run::Suite>& suites, std::size_t jobs,
              run::Strategy strategy = run::Strategy::smart) {
    return sizes_in(run::make_plan(suites, {.jobs = jobs, .cores = 2, .strategy = strategy}));
}

}  // namespace

TEST_CASE("the defaults are no time limit, the native strategy, and going on with output", "[scheduler]") {
    const run::Options options;
    CHECK(options.timeout == 0s);
    CHECK(options.silence_limit() == 0s);
    CHECK(options.strategy == run::Strategy::native);
    CHECK((options.continue_on_failure && options.capture_output));
}

TEST_CASE("each strategy splits in its own way", "[scheduler]") {
    const std::vector suites = {suite_of(2, 6)};
    CHECK(planned(suites, 4, run::Strategy::native) == Sizes{12});
    CHECK(planned(suites, 4) == Sizes{6, 6});
    CHECK(planned(suites, 4, run::Strategy::full) == Sizes{3, 3, 3, 3});
    CHECK(planned({suite_of(2, 6), suite_of(1, 5)}, 4, run::Strategy::assembly) == Sizes{12, 5});
}

TEST_CASE("smart splits a fixture only if history says that it pays and it is safe", "[scheduler]") {
    const auto safe = [](run::Suite suite) {
        for (run::Item& item : suite.items) item.bonds.splittable = true;
        return std::vector{suite};
    };
    CHECK(planned(safe(suite_of(1, 8, 10s)), 4) == Sizes{2, 2, 2, 2});
    CHECK(planned({suite_of(1, 8, 10s)}, 4) == Sizes{8});
    CHECK(planned(safe(suite_of(1, 8)), 4) == Sizes{8});
    CHECK(planned(safe(suite_of(1, 8, 50ms)), 4) == Sizes{8});
}

TEST_CASE("smart counts the start of a host", "[scheduler]") {
    CHECK(planned({suite_of(8, 10, 1ms)}, 4) == Sizes{80});
    CHECK(planned({suite_of(8, 10, 1s)}, 4) == Sizes{20, 20, 20, 20});
}

TEST_CASE("smart starts recent failures first, and then long work", "[scheduler]") {
    std::vector suites = {suite_of(1, 2, 20s, "a"), suite_of(1, 3, 20s, "b"), suite_of(5, 1, 9s, "c")};
    suites[2].items[3].failed_lately = true;
    const run::Plan plan = run::make_plan(suites, spread({.jobs = 1}));
    CHECK(sizes_in(plan) == Sizes{1, 3, 2, 4});
    CHECK(plan.batches.front().items == Sizes{3});
}

TEST_CASE("twins stay together and lanes apart, whatever the strategy", "[scheduler]") {
    std::vector suites = {suite_of(1, 3)};
    suites[0].items[0].twin = suites[0].items[2].twin = "same";
    CHECK(planned(suites, 8, run::Strategy::full) == Sizes{2, 1});
    suites[0].items[1].lane = "explicit";
    CHECK(planned(suites, 1, run::Strategy::assembly) == Sizes{2, 1});
}

TEST_CASE("shards are disjoint, complete and balanced by time", "[scheduler]") {
    run::Suite suite = suite_of(7, 2, 1s);
    suite.items[0].expected = 11s;
    std::map<std::string, std::size_t> shard_of;
    for (const std::size_t number : {1U, 2U}) {
        std::vector suites = {suite};
        run::keep_shard(suites, {number, 2});
        for (const run::Item& item : suites[0].items) {
            if (item.is_to_run()) REQUIRE(shard_of.emplace(item.test.id, number).second);
        }
    }
    CHECK(shard_of.size() == 14);
    CHECK(std::ranges::count_if(shard_of, [](const auto& test) { return test.second == 1; }) == 2);
    CHECK_THROWS(run::Shard::parse("3/2"));
}

TEST_CASE("a tie against threads does not reach across machines, and a sequence does", "[scheduler]") {
    const auto in_first_shard = [](const std::string& sequence) {
        std::vector suites = {suite_of(4, 2)};
        for (run::Item& item : suites[0].items) item.bonds = {.tie = "assembly", .sequence = sequence};
        run::keep_shard(suites, {1, 2});
        return std::ranges::count_if(suites[0].items, &run::Item::is_to_run);
    };
    CHECK(in_first_shard("") == 4);
    CHECK(in_first_shard("order in N") == 8);
}

TEST_CASE("without history, small fixtures are not heaped on one host", "[scheduler]") {
    std::vector suites = {suite_of(23, 20)};
    for (run::Item item : suite_of(10, 4).items) {
        item.fixture += " small";
        suites[0].items.push_back(std::move(item));
    }
    for (const run::Batch& batch : run::make_plan(suites, spread({.jobs = 8})).batches) {
        const auto is_small = [&](std::size_t i) { return suites[0].items[i].fixture.ends_with("small"); };
        CHECK(std::ranges::count_if(batch.items, is_small) <= 12);
    }
}

TEST_CASE("a failure is recorded once, and the run goes on", "[scheduler]") {
    Rehearsal rehearsal({suite_of(10, 10)}, only("F3.t3", {Does::fails}));
    rehearsal.run({.jobs = 5});
    CHECK(rehearsal.summary.duration == 101s);
    CHECK(rehearsal.summary.pass_rate() == 99);
    CHECK(rehearsal.hosts.bodies["F3.t3"] == 1);
    CHECK(rehearsal.findings.empty());
    const run::Progress& last = rehearsal.progress;
    CHECK(std::tuple(last.total, last.completed, last.passed, last.failed) ==
          std::tuple(100U, 100U, 99U, 1U));
    CHECK(last.current.ends_with(".t9"));
    CHECK(rehearsal.summary.lines[0].test->report->output == "said");
    CHECK(run::Summary().pass_rate() == 0);
}

TEST_CASE("without continue-on-failure and capture, it stops and keeps no output", "[scheduler]") {
    Rehearsal rehearsal({suite_of(1, 5)}, only("F0.t1", {Does::fails}));
    rehearsal.run({.continue_on_failure = false, .capture_output = false});
    CHECK_FALSE(rehearsal.whole);
    CHECK(rehearsal.summary.count(Outcome::not_run) == 3);
    CHECK(rehearsal.summary.lines[0].test->report->output.empty());
}

TEST_CASE("a test that crashes a host of its own is named, and the others run", "[scheduler]") {
    run::Suite suite = suite_of(4, 4);
    suite.prompt = GENERATE(true, false);
    Rehearsal rehearsal({suite}, only("F1.t2", {Does::crashes}));
    rehearsal.run(spread({.jobs = 2, .retries = 3}));
    CHECK(rehearsal.findings == Findings{{"host-survives", {"F1.t2"}}});
    CHECK(rehearsal.summary.count(Outcome::passed) == 15);
    CHECK(rehearsal.summary.failures_by_type().front().type == "crash");
    // A host that is not prompt takes the result before the crash with it, so that test runs again.
    if (!suite.prompt) CHECK(rehearsal.hosts.bodies.extract("F1.t1").mapped() > 1);
    for (const auto& [name, runs] : rehearsal.hosts.bodies) CHECK(runs == (name == "F1.t2" ? 2 : 1));
}

TEST_CASE("a crash that does not come again blames no test", "[scheduler]") {
    Rehearsal rehearsal({suite_of(1, 4)}, only("F0.t2", {Does::crashes}, 1));
    rehearsal.run({});
    CHECK(rehearsal.findings == Findings{{"host-survives", {}}});
    CHECK(rehearsal.summary.count(Outcome::passed) == 4);
}

TEST_CASE("a crash in a set-up fails that fixture alone", "[scheduler]") {
    Rehearsal rehearsal({suite_of(5, 2)}, only("F2.t0", {Does::crashes_in_set_up}));
    rehearsal.run({});
    CHECK(rehearsal.findings == Findings{{"host-survives", {"F2.t0", "F2.t1"}}});
    CHECK(rehearsal.summary.count(Outcome::passed) == 8);
}

TEST_CASE("hosts that always crash are given up on", "[scheduler]") {
    Rehearsal rehearsal({suite_of(500, 1)},
                        [](const auto&, int) { return Behaviour{Does::crashes_in_set_up}; });
    rehearsal.run({});
    CHECK(rehearsal.summary.count(Outcome::failed) == 500);
    CHECK(rehearsal.hosts.stays.size() < 50);
}

TEST_CASE("rows before a crash count once", "[scheduler]") {
    Rehearsal rehearsal({suite_of(1, 2)}, only("F0.t0", {.kind = Does::crashes, .rows = 2}));
    rehearsal.run({});
    CHECK(rehearsal.summary.count(Outcome::passed) == 3);
    CHECK(rehearsal.findings == Findings{{"host-survives", {"F0.t0"}}});
}

TEST_CASE("a hang is ended at the timeout", "[scheduler]") {
    Rehearsal rehearsal({suite_of(1, 3)}, only("F0.t1", {Does::hangs}));
    rehearsal.run({.timeout = 10s});
    CHECK(rehearsal.findings == Findings{{"ends-in-time", {"F0.t1"}}});
    CHECK(rehearsal.summary.count(Outcome::passed) == 2);
    CHECK(rehearsal.summary.duration == 14s);
}

TEST_CASE("a framework error is retried exactly once", "[scheduler]") {
    const Does kind = GENERATE(Does::is_forgotten, Does::breaks_host);
    const int times = GENERATE(1, 2);
    Rehearsal rehearsal({suite_of(1, 3)}, only("F0.t2", {kind}, times));
    rehearsal.run({});
    CHECK(rehearsal.hosts.stays.size() == 2);
    CHECK(rehearsal.findings == (times == 1 ? Findings() : Findings{{"framework-answers", {"F0.t2"}}}));
}

TEST_CASE("a test that passes on a retry is flaky", "[scheduler]") {
    const int failures = GENERATE(2, 3);
    Rehearsal rehearsal({suite_of(1, 3)}, only("F0.t1", {Does::fails}, failures));
    rehearsal.run({.retries = 2});
    CHECK(rehearsal.hosts.bodies["F0.t1"] == (failures == 2 ? 4 : 3));
    CHECK(rehearsal.summary.lines.size() == 3);
    CHECK(rehearsal.progress.failed == (failures == 2 ? 0 : 1));
    CHECK(rehearsal.findings == (failures == 2 ? Findings{{"flaky", {"F0.t1"}}} : Findings()));
}

TEST_CASE("a cancel keeps what has finished", "[scheduler]") {
    Rehearsal rehearsal({suite_of(2, 10)}, only("", {}));
    rehearsal.hosts.cancel_at = FakeHosts::dawn + 4500ms;
    rehearsal.run(spread({.jobs = 2}));
    CHECK(rehearsal.summary.count(Outcome::passed) == 6);
    CHECK(rehearsal.findings["found-finishes"].size() == 14);
    CHECK(rehearsal.findings.contains("run-complete"));
}

TEST_CASE("when memory is short, one host runs and the others wait", "[scheduler]") {
    Rehearsal rehearsal({suite_of(3, 10)}, only("", {}));
    rehearsal.hosts.short_until = FakeHosts::dawn + 5s;
    rehearsal.run(spread({.jobs = 3}));
    CHECK(rehearsal.hosts.stays[0].from == FakeHosts::dawn);
    CHECK(rehearsal.hosts.stays[1].from == FakeHosts::dawn + 5s);
    CHECK(rehearsal.summary.count(Outcome::passed) == 30);
}

namespace {

std::vector<run::Suite> random_suites(std::mt19937& random) {
    const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
    std::vector<run::Suite> suites;
    for (const char* prefix : {"a", "b"}) {
        const auto expected = below(2) == 0 ? std::optional<Ticks>(1s) : std::nullopt;
        run::Suite& suite = suites.emplace_back(suite_of(1 + below(6), 1 + below(5), expected, prefix));
        suite.prompt = below(2) == 0;
        for (run::Item& item : suite.items) {
            item.bonds = {
                .tie = below(9) == 0 ? "tie" : "", .alone = below(15) == 0, .splittable = below(3) > 0};
            if (below(9) == 0) item.resources = {"database"};
            if (below(9) == 0) item.lane = "explicit";
            if (below(9) == 0) item.left_out = "no";
            item.failed_lately = below(9) == 0;
        }
    }
    return suites;
}

void check_exclusions(const Rehearsal& rehearsal) {
    const auto has = [&](const FakeHosts::Stay& stay, const auto& holds) {
        return std::ranges::any_of(stay.batch.items, [&](std::size_t i) {
            return holds(rehearsal.suites[stay.batch.suite].items[i]);
        });
    };
    const auto shares = [](const run::Item& item) { return !item.resources.empty(); };
    const auto is_tied = [](const run::Item& item) { return !item.bonds.tie.empty(); };
    for (const auto& a : rehearsal.hosts.stays) {
        for (const auto& b : rehearsal.hosts.stays) {
            if (!overlap(a, b)) continue;
            CHECK_FALSE((has(a, shares) && has(b, shares)));
            if (a.batch.suite != b.batch.suite) continue;
            CHECK_FALSE(has(a, [](const run::Item& item) { return item.bonds.alone; }));
            CHECK_FALSE((has(a, is_tied) && has(b, is_tied)));
        }
    }
}

}  // namespace

TEST_CASE("under seeded faults each test gets the one result that it deserves", "[scheduler]") {
    const auto seed = GENERATE(range(0U, 150U));
    CAPTURE(seed);
    std::mt19937 random(seed);
    const std::vector<run::Suite> suites = random_suites(random);
    std::map<std::string, Does> fates;
    for (const run::Suite& suite : suites) {
        for (const run::Item& item : suite.items) {
            constexpr std::array odd = {Does::fails, Does::crashes, Does::hangs, Does::is_forgotten};
            const std::size_t draw = random() % 25;
            if (item.is_to_run()) fates[item.test.id] = draw < odd.size() ? odd.at(draw) : Does::passes;
        }
    }
    Rehearsal rehearsal(suites, [&](const std::string& name, int) { return Behaviour{fates.at(name)}; });
    rehearsal.run(spread({.jobs = 1 + (random() % 4), .cores = 2, .timeout = 3s, .retries = random() % 2}));
    REQUIRE(rehearsal.summary.lines.size() == fates.size());
    for (const auto& line : rehearsal.summary.lines) {
        CAPTURE(line.test->name);
        const Does fate = fates.at(line.test->name);
        CHECK(line.outcome() == (fate == Does::passes ? Outcome::passed : Outcome::failed));
        CHECK((line.test->report->label == "crash") == (fate == Does::crashes));
        CHECK((line.test->report->label == "timeout") == (fate == Does::hangs));
    }
    check_exclusions(rehearsal);
}

}  // namespace testtape::test
