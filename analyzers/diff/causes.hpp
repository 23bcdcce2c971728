#pragma once

#include "analyzers/diff/common_names.hpp"
#include "analyzers/diff/comparison.hpp"
#include "analyzers/run/origin.hpp"

namespace testtape::diff {

/// Fills in `causes` and `no_cause`, for runs that part. `in_stages` says that they do before any test runs.
void find_causes(const CommonNames& names, const run::Origin& a, const run::Origin& b, bool in_stages,
                 RunComparison& runs);

}  // namespace testtape::diff
