#pragma once

#include <filesystem>
#include <memory>

#include "engine/run/driver.hpp"
#include "live/dotnet/drivers/drivers.hpp"
#include "live/dotnet/sdk.hpp"
#include "live/impact/code.hpp"

namespace testtape::dotnet {

/// By this variable the probes of a host find the folder for their logs.
inline constexpr const char* logs_variable = "TESTTAPE_TRACES";

/// Under Order::traces, it gives probes to the solution's assemblies in the generation, and so must come
/// before any host. `sdk` must outlive it.
std::shared_ptr<impact::Code> code_of(const std::shared_ptr<const StagedAssembly>& assembly, const Sdk& sdk,
                                      const run::Order& order);

}  // namespace testtape::dotnet
