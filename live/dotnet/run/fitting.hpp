#pragma once

#include <span>
#include <vector>

#include "analyzers/dotnet/doctor/request.hpp"
#include "engine/run/driver.hpp"
#include "live/dotnet/run/launch.hpp"

namespace testtape::dotnet {

/// Gives each assembly the options of the command line, in the words of its own platform and framework.
/// Throws Error for an option that none of them can honour, or that the order rules out, and warns of one
/// that only some can.
std::vector<Launch> fit(std::span<const TestAssembly> assemblies, const doctor::Request& request,
                        const DiscoverOptions& build, const run::Order& order);

}  // namespace testtape::dotnet
