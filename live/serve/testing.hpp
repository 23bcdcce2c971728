#pragma once

#include "live/readers.hpp"
#include "live/run/provider.hpp"
#include "live/serve/methods.hpp"

namespace testtape {

/// Adds `testing/discover`, `testing/run` and `testing/explain`, for tests of any provider. The providers
/// must outlive the methods. `state` is as for state_folder.
void add_testing_methods(Methods& methods, const RunProviders& providers, const Readers& readers,
                         const std::string& state);

}  // namespace testtape
