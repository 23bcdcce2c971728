#pragma once

#include "live/run/provider.hpp"

namespace testtape {

/// Lets a provider of .NET tests take `X.feature` and `X.feature:LINE`, and keeps features in its tapes.
std::unique_ptr<RunProvider> with_scenarios(std::unique_ptr<RunProvider> inner);

}  // namespace testtape
