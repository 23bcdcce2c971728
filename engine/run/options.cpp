#include "engine/run/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"

namespace testtape::run {
namespace {

constexpr std::array<std::string_view, 4> strategy_names = {"native", "smart", "full", "assembly"};

}  // namespace

std::string_view name_of(Strategy strategy) { return strategy_names.at(static_cast<std::size_t>(strategy)); }

Strategy strategy_named(std::string_view name) {
    for (const Strategy strategy : {Strategy::native, Strategy::smart, Strategy::full, Strategy::assembly}) {
        if (equal_ignoring_case(name, name_of(strategy))) return strategy;
    }
    throw Error(fmt::format("the strategy is native, smart, full or assembly, and not {}", name));
}

Ticks Options::silence_limit() const {
    return timeout == Ticks::zero() ? timeout : std::max<Ticks>(5 * timeout, std::chrono::seconds(30));
}

}  // namespace testtape::run
