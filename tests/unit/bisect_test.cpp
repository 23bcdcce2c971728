#include <algorithm>
#include <catch2/catch.hpp>
#include <functional>
#include <numeric>
#include <random>

#include "engine/bisect/search.hpp"
#include "engine/run/legs.hpp"
#include "engine/run/plan.hpp"
#include "engine/run/priority.hpp"

namespace testtape::bisect {
namespace {

/// The subject fails if `fails` holds for all that its host has run before it.
class ScriptedLab final : public Lab {
public:
    explicit ScriptedLab(std::function<bool(const Tests&)> script) : fails(std::move(script)) {}

    std::vector<Sighting> run(std::span<const Trial> all) override {
        std::vector<Sighting> sightings;
        for (const Trial& trial : all) {
            if (trials++ == cancel_at) throw Cancelled();
            Sighting& seen = sightings.emplace_back(Sighting{.overlapped = trial.native});
            Tests ran;
            for (const Tests& round : trial.rounds) {
                ran.insert(ran.end(), round.begin(), round.end());
                const bool meets = (trial.native && races) || (all.size() > 1 && hosts_collide);
                seen.fates.push_back(meets || fails(ran) ? Fate::failed : Fate::passed);
            }
        }
        return sightings;
    }

    [[nodiscard]] std::size_t width(const Tests& /*tests*/) const override { return hosts; }

    Answer ask(std::size_t count = 1000, bool repeats = true) {
        Tests all(count);
        std::iota(all.begin(), all.end(), 0);
        return search({.orders = {all}, .crowd = all, .repeats = repeats}, *this);
    }

    std::function<bool(const Tests&)> fails;
    std::size_t hosts = 1;
    std::size_t trials = 0;
    std::size_t cancel_at = SIZE_MAX;
    bool races = false;
    bool hosts_collide = false;
};

std::function<bool(const Tests&)> after_all_of(const Tests& culprits) {
    return [=](const Tests& ran) {
        return std::ranges::all_of(culprits,
                                   [&](std::size_t one) { return std::ranges::count(ran, one) > 0; });
    };
}

run::Suite suite_to_order(run::Ordering ordering, std::size_t count) {
    run::Suite suite{.ordering = ordering};
    for (std::size_t i = 0; i < count; ++i)
        suite.items.push_back(
            {.test = {.method_name = std::to_string(i)}, .fixture = std::to_string(i / 10)});
    return suite;
}

bool runs_before(const std::vector<run::Leg>& legs, std::size_t a, std::size_t b) {
    Tests all;
    for (const run::Leg& leg : legs) all.insert(all.end(), leg.begin(), leg.end());
    return std::ranges::find(all, a) < std::ranges::find(all, b);
}

}  // namespace

TEST_CASE("one culprit among 1,000 takes at most 14 trials, wherever it is", "[bisect]") {
    for (std::size_t culprit = 0; culprit < 1000; ++culprit) {
        ScriptedLab lab(after_all_of({culprit}));
        const Answer answer = lab.ask();
        REQUIRE((answer.verdict == Verdict::broken && answer.settled));
        REQUIRE(answer.culprits == Tests{culprit});
        REQUIRE(lab.trials <= 14);
    }
}

TEST_CASE("two culprits together take at most 38 trials", "[bisect]") {
    for (std::size_t first = 0; first < 1000; first += 37) {
        for (std::size_t second = 999; second > first; second -= std::min<std::size_t>(second, 41)) {
            ScriptedLab lab(after_all_of({first, second}));
            REQUIRE(lab.ask().culprits == Tests{first, second});
            REQUIRE(lab.trials <= 38);
        }
    }
}

TEST_CASE("the set is the smallest, and an effect of many tests is not chased", "[bisect]") {
    CHECK(ScriptedLab(after_all_of({3, 400, 401, 998})).ask().culprits == Tests{3, 400, 401, 998});
    const auto either = [](const Tests& ran) { return after_all_of({5})(ran) || after_all_of({700})(ran); };
    CHECK(ScriptedLab(either).ask().culprits.size() == 1);
    const Answer many = ScriptedLab([](const Tests& ran) { return ran.size() >= 300; }).ask();
    CHECK((many.verdict == Verdict::broken && !many.settled && many.culprits.size() >= 300));
}

TEST_CASE("a test that puts the state right does not hide the culprit after it", "[bisect]") {
    const auto is_dirty = [](const Tests& ran) {
        const auto last =
            std::ranges::find_if(ran.rbegin(), ran.rend(), [](std::size_t i) { return i % 100 == 0; });
        return last != ran.rend() && (*last == 100 || *last == 900);
    };
    const Answer answer = ScriptedLab(is_dirty).ask();
    CHECK(answer.culprits == Tests{900});
}

TEST_CASE("a test that fails alone is shown the test that it needs, if there is one", "[bisect]") {
    const Answer needy = ScriptedLab(std::not_fn(after_all_of({77}))).ask();
    CHECK((needy.verdict == Verdict::needs && needy.culprits == Tests{77}));
    const Answer plain = ScriptedLab([](const Tests& /*ran*/) { return true; }).ask();
    CHECK((plain.verdict == Verdict::fails_alone && plain.culprits.empty()));
}

TEST_CASE("chance names no culprit", "[bisect]") {
    const bool by_host = GENERATE(false, true);  // As with the seed of a hash.
    const unsigned percent = GENERATE(10U, 30U, 50U, 70U, 90U);
    std::mt19937 random(percent);
    int named = 0;
    for (int i = 0; i < 1000; ++i) {
        ScriptedLab lab({});
        lab.fails = [&, host = std::size_t{0}, fails = false](const Tests& /*ran*/) mutable {
            if (!by_host || std::exchange(host, lab.trials) != lab.trials) fails = random() % 100 < percent;
            return fails;
        };
        named += lab.ask(100).culprits.empty() ? 0 : 1;
    }
    CHECK(named <= 3);
}

TEST_CASE("a failure on each second or third run is called random", "[bisect]") {
    const int period = GENERATE(2, 3);
    int runs = GENERATE(0, 1, 2);
    const Answer answer = ScriptedLab([&](const Tests& /*ran*/) {
                              return ++runs % period == 0;
                          }).ask(1000, GENERATE(true, false));
    CHECK((answer.verdict == Verdict::random && answer.culprits.empty()));
}

TEST_CASE("a race, and state that outlasts its host, name no culprit", "[bisect]") {
    ScriptedLab racing([](const Tests& /*ran*/) { return false; });
    CHECK(racing.ask().verdict == Verdict::passes);
    racing.races = true;
    CHECK(racing.ask().verdict == Verdict::race);

    bool has_file = false;
    const Answer answer =
        ScriptedLab([&](const Tests& ran) { return has_file |= after_all_of({9})(ran); }).ask();
    CHECK((answer.verdict == Verdict::lingers && answer.culprits.empty()));
}

TEST_CASE("trials side by side find the same culprit, also if they get in each other's way", "[bisect]") {
    ScriptedLab lab(after_all_of({123}));
    lab.hosts = 4;
    lab.hosts_collide = GENERATE(false, true);
    CHECK(lab.ask().culprits == Tests{123});
}

TEST_CASE("a cancelled search gives the smallest set so far", "[bisect]") {
    ScriptedLab lab(after_all_of({999}));
    lab.cancel_at = 5;
    const Answer answer = lab.ask();
    CHECK((!answer.settled && answer.culprits.size() == 125 && answer.culprits.back() == 999));
}

TEST_CASE("an order takes as few requests as the framework allows", "[bisect]") {
    using Legs = std::vector<run::Leg>;
    const Tests order = {1, 2, 15, 3, 0};
    CHECK(legs_for(suite_to_order(run::Ordering::asked, 20), order) == Legs{order});
    CHECK(legs_for(suite_to_order(run::Ordering::listed, 20), order) == Legs{{1, 2, 15}, {3}, {0}});
    CHECK(legs_for(suite_to_order(run::Ordering::own, 20), order) == Legs{{1, 2}, {15}, {0, 3}});
    CHECK(legs_in_order(suite_to_order(run::Ordering::own, 20), order).size() == order.size());
}

TEST_CASE("a shuffle turns any pair round, but no declared order, whatever other tests there are",
          "[bisect]") {
    const auto ordering = GENERATE(run::Ordering::own, run::Ordering::listed, run::Ordering::asked);
    run::Suite suite = suite_to_order(ordering, 40);
    for (std::size_t i = 20; i < 30; ++i) suite.items[i].bonds = {.sequence = "order", .block = "order"};
    int within = 0;
    int across = 0;
    for (std::uint32_t seed = 0; seed < 200; ++seed) {
        const auto legs = shuffled(suite, seed);
        within += runs_before(legs, 2, 1) ? 1 : 0;
        across += runs_before(legs, 11, 1) ? 1 : 0;
        REQUIRE(runs_before(legs, 21, 22));
        REQUIRE(runs_before(shuffled(suite_to_order(ordering, 12), seed), 11, 1) == runs_before(legs, 11, 1));
    }
    CHECK(within > 40);
    CHECK(across > 65);
}

TEST_CASE("a budget goes to the likeliest failures, which also run first", "[bisect]") {
    std::vector suites = {suite_to_order(run::Ordering::listed, 10)};
    for (run::Item& item : suites[0].items) item.expected = std::chrono::seconds(10);
    suites[0].items[7].risk = run::risk::failed_last;
    suites[0].items[5].risk = run::risk::overdue;
    suites[0].items[9].expected = std::chrono::seconds(1);
    const run::Options options{.failures_first = true, .budget = std::chrono::seconds(30)};
    keep_budget(suites, options);
    const run::Plan plan = make_plan(suites, options);
    REQUIRE(plan.batches.size() == 2);
    CHECK(plan.batches[0].items == Tests{7});
    CHECK(plan.batches[1].items == Tests{5, 9});
    CHECK(plan.own_order.at(0).items == Tests{5, 7, 9});
}

}  // namespace testtape::bisect
