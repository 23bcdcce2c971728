#include "engine/run/legs.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>

namespace testtape::run {
namespace {

bool share_a_leg(const Suite& suite, std::size_t first, std::size_t second, bool strictly) {
    const Item& a = suite.items[first];
    const Item& b = suite.items[second];
    if (suite.ordering == Ordering::asked || (!a.twin.empty() && a.twin == b.twin)) return true;
    if (a.lane != b.lane) return false;
    if (!a.bonds.sequence.empty() && a.bonds.sequence == b.bonds.sequence) return true;
    return suite.ordering == Ordering::listed ? first < second : !strictly && block_of(a) == block_of(b);
}

std::vector<Leg> cut_into_legs(const Suite& suite, std::span<const std::size_t> order, bool strictly) {
    std::vector<Leg> legs;
    for (const std::size_t item : order) {
        if (legs.empty() || !share_a_leg(suite, legs.back().back(), item, strictly)) legs.emplace_back();
        legs.back().push_back(item);
    }
    if (suite.ordering != Ordering::asked) std::ranges::for_each(legs, std::ranges::sort);
    return legs;
}

/// The leg of a test, and its place there.
std::array<std::uint64_t, 4> lot_of(const Item& item, Ordering ordering, std::uint32_t seed) {
    constexpr std::uint64_t pieces = 3;  // Of a fixture, each of which repeats its set-up.
    constexpr std::uint64_t most_legs = 8;
    const auto draw = [](const std::string& name, std::uint64_t salt) {
        return XXH3_64bits_withSeed(name.data(), name.size(), salt);
    };
    const bool is_ordered = !item.bonds.sequence.empty();
    const std::uint64_t block = draw(block_of(item), seed);
    const std::uint64_t fixture = is_ordered ? 0 : draw(item.fixture, block);
    const std::uint64_t method = is_ordered ? 0 : draw(item.test.method_name, fixture);
    if (ordering == Ordering::asked) return {0, block, fixture, method};
    // A framework with an order of its own gets one block at a time, so that the seed repeats the order.
    const std::uint64_t piece = draw(block_of(item), block + (method % pieces));
    return {ordering == Ordering::own ? piece : piece % most_legs};
}

}  // namespace

const std::string& block_of(const Item& item) {
    return item.bonds.block.empty() ? item.fixture : item.bonds.block;
}

std::vector<Leg> legs_for(const Suite& suite, std::span<const std::size_t> order) {
    return cut_into_legs(suite, order, false);
}

std::vector<Leg> legs_in_order(const Suite& suite, std::span<const std::size_t> order) {
    return cut_into_legs(suite, order, true);
}

std::vector<Leg> shuffled(const Suite& suite, std::uint32_t seed) {
    std::multimap<std::array<std::uint64_t, 4>, std::size_t> by_lot;
    for (std::size_t i = 0; i < suite.items.size(); ++i)
        by_lot.emplace(lot_of(suite.items[i], suite.ordering, seed), i);
    std::vector<Leg> legs;
    std::uint64_t last = 0;
    for (const auto& [lot, item] : by_lot) {
        if (legs.empty() || lot.front() != last) legs.emplace_back();
        legs.back().push_back(item);
        last = lot.front();
    }
    return legs;
}

std::vector<Leg> legs_among(const Suite& suite, std::span<const std::size_t> items) {
    std::vector<Leg> legs;
    for (const Leg& whole : suite.legs) {
        Leg leg;
        std::ranges::copy_if(whole, std::back_inserter(leg),
                             [&](std::size_t item) { return std::ranges::binary_search(items, item); });
        if (!leg.empty()) legs.push_back(std::move(leg));
    }
    return legs;
}

}  // namespace testtape::run
