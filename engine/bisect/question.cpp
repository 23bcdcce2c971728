#include "engine/bisect/question.hpp"

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>

#include "engine/run/legs.hpp"

namespace testtape::bisect {
namespace {

/// Tests that ran side by side have no one order. This is the nearest that takes few requests, with the
/// subject's neighbours last, so that they share its set-up.
Tests in_few_legs(Tests tests, std::size_t subject, const run::Suite& suite) {
    if (suite.ordering == run::Ordering::asked) return tests;
    std::map<std::string_view, std::size_t> places;
    for (const std::size_t i : tests) {
        places.try_emplace(run::block_of(suite.items[i]), places.size());
        places.try_emplace(suite.items[i].fixture, places.size());
    }
    const run::Item& own = suite.items[subject];
    const bool is_listed = suite.ordering == run::Ordering::listed;
    std::ranges::stable_sort(tests, {}, [&](std::size_t i) {
        const run::Item& item = suite.items[i];
        return std::tuple(run::block_of(item) == run::block_of(own), item.fixture == own.fixture,
                          is_listed ? i : places[run::block_of(item)], places[item.fixture]);
    });
    return tests;
}

/// Drops what one request cannot run before the subject.
void keep_to_one_leg(Tests& tests, std::size_t subject, const run::Suite& suite) {
    std::erase_if(tests, [&](std::size_t i) { return run::legs_for(suite, Tests{i, subject}).size() > 1; });
    if (suite.ordering == run::Ordering::listed) std::ranges::sort(tests);
}

}  // namespace

Question question_about(const Subject& subject, const run::Suite& suite) {
    Question question{.crowd = subject.failed ? subject.others : Tests(),
                      .repeats = suite.one_leg_only.empty()};
    const auto add = [&](Tests tests, bool is_exact) {
        if (!is_exact) tests = in_few_legs(std::move(tests), subject.item, suite);
        if (!question.repeats) keep_to_one_leg(tests, subject.item, suite);
        const bool is_new = !tests.empty() && std::ranges::count(question.orders, tests) == 0;
        if (is_new) question.orders.push_back(std::move(tests));
        return is_new;
    };
    question.first_failed = add(subject.before, subject.shuffled) && subject.failed;

    const run::Item& own = suite.items[subject.item];
    Tests others;
    for (std::size_t i = 0; i < suite.items.size(); ++i) {
        const run::Item& item = suite.items[i];
        const bool must_follow =
            i > subject.item && !own.bonds.sequence.empty() && item.bonds.sequence == own.bonds.sequence;
        if (i == subject.item && suite.ordering != run::Ordering::own) add(others, false);
        if (i != subject.item && item.is_to_run() && item.lane.empty() && !must_follow) others.push_back(i);
    }
    add(std::move(others), false);
    return question;
}

}  // namespace testtape::bisect
