#include "engine/run/recovery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "engine/run/units.hpp"
#include "engine/support/time.hpp"
#include "schemas/run.hpp"

namespace testtape::run {
namespace {

using ItemList = std::vector<std::size_t>;

ItemList without(const ItemList& all, const ItemList& some) {
    ItemList rest;
    std::ranges::set_difference(all, some, std::back_inserter(rest));
    return rest;
}

std::string with_reason(std::string_view what, const Ended& ended) {
    return ended.reason.empty() ? std::string(what) : fmt::format("{}: {}", what, ended.reason);
}

void fail_all(const ItemList& items, std::string_view label, const std::string& message, Recovery& recovery) {
    for (const std::size_t item : items) recovery.failures.push_back({item, label, message});
}

void go_on_with(ItemList items, bool suspect, Recovery& recovery) {
    if (!items.empty())
        recovery.repeats.push_back({std::move(items), false, suspect, "what an ended host left"});
}

std::vector<Unit> parts_of(const Suite& suite, const ItemList& items, bool by_fixture) {
    return units_of(suite, items, [&](const Item& item) {
        return std::vector{by_fixture ? "fixture " + item.fixture
                                      : "twin " + (item.twin.empty() ? item.test.id : item.twin)};
    });
}

void halve(const std::vector<Unit>& parts, Recovery& recovery) {
    for (const auto half :
         {std::span(parts).first(parts.size() / 2), std::span(parts).subspan(parts.size() / 2)}) {
        ItemList items;
        for (const Unit& part : half) items.insert(items.end(), part.items.begin(), part.items.end());
        std::ranges::sort(items);
        recovery.repeats.push_back(
            {std::move(items), false, true, "half of the tests that may have ended a host"});
    }
}

void after_crash(const Suite& suite, const Leftovers& left, const Ended& ended, Recovery& recovery) {
    const auto try_alone = [&](ItemList items) {
        recovery.repeats.push_back(
            {std::move(items), true, true, "by itself, since it may have ended a host"});
    };
    const bool seen = suite.prompt && !left.running.empty();
    if (left.second_try && seen) {
        fail_all(left.running, label::crash,
                 with_reason(suite.sets_up_in_first_test
                                 ? "it, or the suite's set-up or clean-up, crashed a host of its own"
                                 : "it crashed its host, also when it ran by itself",
                             ended),
                 recovery);
        return go_on_with(without(left.unfinished, left.running), false, recovery);
    }
    if (seen) {
        for (const std::size_t item : left.running) try_alone({item});
        // A test with rows seems to run until the next one begins, whose set-up may be at fault.
        return go_on_with(without(left.unfinished, left.running), true, recovery);
    }
    if (suite.prompt && left.progressed) return go_on_with(left.unfinished, true, recovery);
    // A prompt host that names no test has ended in a set-up, which a fixture's tests share.
    auto parts = parts_of(suite, left.unfinished, true);
    if (parts.size() == 1 && !suite.prompt) parts = parts_of(suite, left.unfinished, false);
    if (parts.size() > 1) return halve(parts, recovery);
    if (!left.second_try) return try_alone(left.unfinished);
    fail_all(left.unfinished, label::crash,
             with_reason(suite.prompt ? "its host ended twice before it began, as in a set-up"
                                      : "its host crashed, also when it ran by itself",
                         ended),
             recovery);
}

}  // namespace

Recovery recover(const Suite& suite, const Leftovers& left, const Ended& ended, Ticks timeout) {
    Recovery recovery;
    if (left.unfinished.empty()) return recovery;
    if (ended.how == Ended::How::stopped) {
        fail_all(left.overdue, label::timeout,
                 fmt::format("it did not end within {:g} s, and its host was ended", to_seconds(timeout)),
                 recovery);
        go_on_with(without(left.unfinished, left.overdue), false, recovery);
    } else if (ended.how == Ended::How::crashed && !left.hopeless) {
        after_crash(suite, left, ended, recovery);
    } else if (!left.second_try && !left.hopeless) {
        recovery.repeats.push_back({left.unfinished, true, false, "again, after an error of the framework"});
    } else {
        fail_all(left.unfinished, label::framework_error,
                 with_reason("the framework gave it no result, also on a second try", ended), recovery);
    }
    return recovery;
}

Recovery fail_unchecked(const Leftovers& left, const std::set<std::size_t>& subjects, const Ended& ended) {
    ItemList unchecked;
    std::ranges::set_intersection(left.unfinished, subjects, std::back_inserter(unchecked));
    Recovery recovery;
    fail_all(
        unchecked, label::framework_error,
        with_reason("it failed, passed on a retry, and then got no result in its place in the suite", ended),
        recovery);
    return recovery;
}

}  // namespace testtape::run
