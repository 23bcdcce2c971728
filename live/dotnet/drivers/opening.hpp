#pragma once

#include "live/dotnet/drivers/drivers.hpp"

namespace testtape {

/// NUnit's, unless the user gives one: all hosts must make the same random arguments.
std::string seed_of(const generations::Generation& generation);

/// Throws Error for a filter that cannot be read.
void check_filter(const std::optional<std::string>& filter);

/// Its suites: one that is unlisted if the order is for the whole, and otherwise one for each framework that
/// has tests in it. `limit` is for a discovery. Throws Error.
std::vector<run::OpenSuite> open_assembly(const std::shared_ptr<const StagedAssembly>& assembly,
                                          const run::Order& order, TimeLimit limit);

}  // namespace testtape
