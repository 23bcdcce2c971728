#pragma once

#include <span>

#include "engine/run/options.hpp"
#include "engine/run/suite.hpp"
#include "live/run/choice.hpp"

namespace testtape {

/// Gives the suites the order that the options ask for, and keeps them to the budget. Throws Error for a
/// suite whose host cannot be given that order.
void arrange(std::span<run::Suite> suites, const Choice& choice, const run::Options& options);

}  // namespace testtape
