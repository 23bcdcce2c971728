#pragma once

#include <cstddef>
#include <string_view>

#include "schemas/run.hpp"

namespace testtape::run::fact {

/// Of a session whose tests were shuffled.
inline constexpr std::string_view seed = keys::fact<group, "shuffle-seed", Keep::number>;

/// Of the last run of a suite in the same generation: the number of its results, and with a name on each
/// line, the tests that failed there, and those that passed. No list is stated that would have more than
/// `most_named`.
inline constexpr std::string_view earlier_results = keys::fact<group, "earlier-results", Keep::nothing>;
inline constexpr std::string_view earlier_failures = keys::fact<group, "earlier-failures", Keep::nothing>;
inline constexpr std::string_view earlier_passes = keys::fact<group, "earlier-passes", Keep::nothing>;
inline constexpr std::size_t most_named = 100;

}  // namespace testtape::run::fact
