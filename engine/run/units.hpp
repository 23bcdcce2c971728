#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/run/suite.hpp"

namespace testtape::run {

/// Tests of one suite that stay together.
struct Unit {
    std::vector<std::size_t> items;  ///< In the suite's order.
    Ticks expected{};
};

/// Gives the words that bind a test to every other that has one of them.
using Bindings = std::function<std::vector<std::string>(const Item&)>;

/// What each item is taken to last: its own average, or else that of the others.
std::vector<Ticks> expected_times(const Suite& suite);

/// In the order of their first items.
std::vector<Unit> units_of(const Suite& suite, std::span<const std::size_t> items, const Bindings& bindings);

/// Its twins and its resources, and if `marks`, also its tie.
std::vector<std::string> firm_bindings(const Item& item, bool marks);

/// Its twins, and the tests with which it has a declared order.
std::vector<std::string> inseparable(const Item& item);

/// Deals out weights, the heaviest first and each to the lightest heap. Gives the heap of each.
std::vector<std::size_t> deal(std::span<const Ticks> weights, std::size_t heaps);

}  // namespace testtape::run
