#pragma once

#include "live/serve/methods.hpp"

namespace testtape::cli {

/// Adds `reqnroll/resolveTestTargets` and `reqnroll/refresh`.
void add_reqnroll_methods(Methods& methods);

}  // namespace testtape::cli
