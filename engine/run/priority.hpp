#pragma once

#include <span>

#include "engine/run/options.hpp"
#include "engine/run/suite.hpp"

// Which tests are the likeliest to fail, and which of them fit into a budget of time.

namespace testtape::run {

/// Values of Item::risk. They rank tests, and are not measured.
namespace risk {
inline constexpr double failed_last = 0.9;
inline constexpr double failed_lately = 0.5;
inline constexpr double unknown = 0.3;  ///< It has no result, though its suite has.
inline constexpr double likely = 0.25;  ///< From here on a test runs first.
inline constexpr double overdue = 0.1;  ///< What it tends to as runs go by without it.
}  // namespace risk

inline bool is_likely_to_fail(const Item& item) { return item.failed_lately || item.risk >= risk::likely; }

/// Puts off the tests that are not expected to fit into Options::budget: the likeliest to fail get their time
/// first, and of equals the shortest. One test always stays, as does a suite of which no time is known.
void keep_budget(std::span<Suite> suites, const Options& options);

}  // namespace testtape::run
