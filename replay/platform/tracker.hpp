#pragma once

#include <memory>

#include "engine/store/store.hpp"

namespace testtape::platform {

/// Keeps the first errors of each run, adds the facts that adapters announce in messages, and gives each run
/// what its session states for all.
std::unique_ptr<Tracker> make_tracker();

}  // namespace testtape::platform
