#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyzers/order/output.hpp"
#include "analyzers/order/precedent.hpp"
#include "live/run/coordinator.hpp"

namespace testtape {

struct BisectRequest {
    std::string query;  ///< What the user calls the test.
    std::optional<order::Precedent> precedent;
    RunRequest run;       ///< Without targets, the project of the precedent is looked for.
    std::string options;  ///< For a command of `run` that is to have the same build and hosts.
};

/// Builds the tests, and searches. Ctrl+C during the trials ends them, and is left for the caller to take,
/// who must hold an InterruptGuard. Throws Error.
order::Bisection bisect_test(const RunProviders& providers, BisectRequest request);

}  // namespace testtape
