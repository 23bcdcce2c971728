#pragma once

#include "live/serve/methods.hpp"

namespace testtape {

/// Adds `reqnroll/resolveTestTargets` and `reqnroll/refresh`.
void add_reqnroll_methods(Methods& methods);

}  // namespace testtape
