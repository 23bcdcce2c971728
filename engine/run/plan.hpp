#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "engine/run/options.hpp"
#include "engine/run/suite.hpp"

namespace testtape::run {

/// The work of one host.
struct Batch {
    std::size_t suite = 0;
    std::vector<std::size_t> items;
    Ticks expected{};             ///< Without the host's start.
    bool alone = false;           ///< No other batch of its suite may run meanwhile,
    std::set<std::string> locks;  ///< nor any that has one of these.
    bool urgent = false;          ///< It has a test that is likely to fail.
    bool in_turn = false;         ///< It waits for the other suites of its Suite::queue, and they for it.
    bool native = false;          ///< As in Assignment,
    bool repeat = false;          ///< and so is this.
    bool spread = false;          ///< It has only a part of its suite, or runs out of turn.
    std::vector<Leg> legs;        ///< As in Assignment.
    std::string reason;           ///< What sets it apart; empty for a plain share of the suite.
};

struct Plan {
    std::vector<Batch> batches;                     ///< In the order in which they start.
    std::vector<std::vector<std::string>> reasons;  ///< For each suite.
    std::vector<Batch> own_order;                   ///< Those of the native strategy.
};

/// Each item that is to run is in exactly one batch.
Plan make_plan(std::span<const Suite> suites, const Options& options);

/// About how long it takes. Nothing unless history has times for most of its tests.
std::optional<Ticks> expected_time(const Plan& plan, std::span<const Suite> suites, const Options& options);

}  // namespace testtape::run
