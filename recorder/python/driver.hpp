#pragma once

#include <memory>

#include "engine/run/driver.hpp"
#include "recorder/process/child.hpp"
#include "recorder/python/coverage.hpp"

namespace testtape::python {

/// Each host is `command`. `coverage` must outlive the driver, and `tell` must suit any thread.
std::unique_ptr<run::Driver> make_driver(const run::Suite& suite, CommandLine command, Coverage& coverage,
                                         std::function<void(std::string_view)> tell);

}  // namespace testtape::python
