#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analyzers/nunit/regress/verdict.hpp"
#include "live/dotnet/live_run.hpp"

namespace testtape {

/// Runs regression cases on the real adapter.
class LiveCases {
public:
    /// `own` is the case as the model has it, which gives the request. `adapter` replaces the case's version.
    nunit::CaseVerdict judge(const nunit::CaseFile& held, const std::vector<nunit::Study>& own,
                             const std::optional<std::string>& adapter);

private:
    std::unique_ptr<dotnet::LiveRun> live_;  ///< Made for the first case, as it needs the SDK.
};

}  // namespace testtape
