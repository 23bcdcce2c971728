#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "engine/contracts/values.hpp"

namespace testtape::run {

enum class Strategy : std::uint8_t {
    native,    ///< Each suite has one host, and runs there as under its framework's own command.
    smart,     ///< Fixtures stay whole unless it pays to split them, and the authors' marks hold.
    full,      ///< Any test may run beside any other.
    assembly,  ///< Suites run side by side, and the tests of each one after another.
};

std::string_view name_of(Strategy strategy);

/// Throws Error.
Strategy strategy_named(std::string_view name);

struct Options {
    std::size_t jobs = 1;   ///< The most hosts at a time.
    std::size_t cores = 1;  ///< That share the work of starting hosts.
    Strategy strategy = Strategy::native;
    Ticks timeout{};          ///< For each test; zero for none.
    std::size_t retries = 0;  ///< Of a test that fails.
    bool continue_on_failure = true;
    bool capture_output = true;
    bool failures_first = false;  ///< Under the native strategy too, the likeliest failures get a host first.
    Ticks budget{};               ///< For all the tests; zero for none.
    std::optional<std::uint32_t> shuffle;  ///< The seed of a random order.
    bool in_order = false;                 ///< The tests run in the order in which they are named.

    [[nodiscard]] bool has_order() const { return shuffle || in_order; }

    /// For a host that is between tests, as in a set-up.
    [[nodiscard]] Ticks silence_limit() const;
};

}  // namespace testtape::run
