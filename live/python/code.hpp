#pragma once

#include <filesystem>
#include <memory>

#include "engine/run/driver.hpp"
#include "engine/support/command_line.hpp"
#include "live/impact/code.hpp"

namespace testtape::python {

/// For a project of pytest whose hosts start with `host`. Under Order::traces that command then makes them
/// write their logs to `folder`. `arguments` are those that the user has given to the framework.
std::shared_ptr<impact::Code> code_of(CommandLine& host, const std::filesystem::path& scripts,
                                      const std::filesystem::path& folder, std::string arguments,
                                      const run::Order& order);

}  // namespace testtape::python
