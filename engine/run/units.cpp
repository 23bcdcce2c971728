#include "engine/run/units.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <queue>

#include "engine/support/text.hpp"

namespace testtape::run {

namespace {

/// A fixture with few tests often has slow ones, so a half of the time goes by tests, and a half by fixtures.
std::vector<Ticks> guessed_times(const Suite& suite) {
    constexpr Ticks half = std::chrono::milliseconds(50);
    std::map<std::string_view, std::int64_t> sizes;
    for (const Item& item : suite.items) ++sizes[item.fixture];
    std::vector<Ticks> times;
    times.reserve(suite.items.size());
    for (const Item& item : suite.items)
        times.push_back(half + half * std::ssize(suite.items) / std::ssize(sizes) / sizes[item.fixture]);
    return times;
}

}  // namespace

std::vector<Ticks> expected_times(const Suite& suite) {
    Ticks sum{};
    std::int64_t known = 0;
    for (const Item& item : suite.items) {
        sum += item.expected.value_or(Ticks());
        known += item.expected ? 1 : 0;
    }
    if (known == 0) return guessed_times(suite);
    const Ticks usual = sum / known;
    std::vector<Ticks> times;
    times.reserve(suite.items.size());
    // No test is free, so that instant ones are spread too.
    for (const Item& item : suite.items)
        times.push_back(std::max<Ticks>(item.expected.value_or(usual), std::chrono::microseconds(100)));
    return times;
}

std::vector<Unit> units_of(const Suite& suite, std::span<const std::size_t> items, const Bindings& bindings) {
    std::vector<std::size_t> leaders(items.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader_of = [&](std::size_t i) {
        while (leaders[i] != i) i = leaders[i] = leaders[leaders[i]];
        return i;
    };
    TextMap<std::size_t> first_with;
    for (std::size_t i = 0; i < items.size(); ++i) {
        for (std::string& word : bindings(suite.items[items[i]])) {
            const std::size_t own = leader_of(i);
            const std::size_t other = leader_of(first_with.try_emplace(std::move(word), i).first->second);
            leaders[std::max(own, other)] = std::min(own, other);
        }
    }
    const std::vector<Ticks> times = expected_times(suite);
    std::map<std::size_t, Unit> by_leader;
    for (std::size_t i = 0; i < items.size(); ++i) {
        Unit& unit = by_leader[leader_of(i)];
        unit.items.push_back(items[i]);
        unit.expected += times[items[i]];
    }
    std::vector<Unit> units;
    units.reserve(by_leader.size());
    for (auto& [leader, unit] : by_leader) units.push_back(std::move(unit));
    return units;
}

std::vector<std::string> firm_bindings(const Item& item, bool marks) {
    std::vector<std::string> words;
    words.reserve(item.resources.size() + 2);
    for (const std::string& resource : item.resources) words.push_back("resource " + resource);
    if (!item.twin.empty()) words.push_back("twin " + item.twin);
    if (marks && !item.bonds.tie.empty()) words.push_back("tie " + item.bonds.tie);
    return words;
}

std::vector<std::string> inseparable(const Item& item) {
    if (!item.bonds.sequence.empty()) return {"sequence " + item.bonds.sequence};
    return item.twin.empty() ? std::vector<std::string>() : std::vector{"twin " + item.twin};
}

std::vector<std::size_t> deal(std::span<const Ticks> weights, std::size_t heaps) {
    std::vector<std::size_t> order(weights.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return weights[i]; });
    using Heap = std::pair<Ticks, std::size_t>;
    std::priority_queue<Heap, std::vector<Heap>, std::greater<>> lightest;
    for (std::size_t heap = 0; heap < std::min(heaps, weights.size()); ++heap)
        lightest.emplace(Ticks(), heap);
    std::vector<std::size_t> heap_of(weights.size());
    for (const std::size_t i : order) {
        const auto [weight, heap] = lightest.top();
        lightest.pop();
        lightest.emplace(weight + weights[i], heap_of[i] = heap);
    }
    return heap_of;
}

}  // namespace testtape::run
