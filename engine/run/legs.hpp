#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/run/suite.hpp"

// How a host is made to run tests in an order of our choosing. Few frameworks follow the order of a request,
// but a host takes one request after another. Each repeats the set-up of its tests, so the fewer the better.

namespace testtape::run {

/// The tests that a framework runs together: its block, or else its fixture.
const std::string& block_of(const Item& item);

/// The fewest requests for this order. Under Ordering::own, the order within each is left to the framework.
std::vector<Leg> legs_for(const Suite& suite, std::span<const std::size_t> order);

/// The same, with as many more as it takes to leave nothing to the framework but a declared order.
std::vector<Leg> legs_in_order(const Suite& suite, std::span<const std::size_t> order);

/// A random order of the whole suite. The rows of a method stay together, and a declared order holds. It
/// depends on the seed and the names alone, so two tests keep their order whichever others there are.
std::vector<Leg> shuffled(const Suite& suite, std::uint32_t seed);

/// Suite::legs, for just these items, which rise.
std::vector<Leg> legs_among(const Suite& suite, std::span<const std::size_t> items);

}  // namespace testtape::run
