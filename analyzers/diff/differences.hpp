#pragma once

#include "analyzers/diff/common_names.hpp"
#include "analyzers/diff/comparison.hpp"

namespace testtape::diff {

/// The versions, settings and filters in which two runs are known to differ.
std::vector<Difference> differences_between(const CommonNames& names, const Diagnosis& a, const Diagnosis& b);

/// Adds those in the settings and the packages, if both runs are from tapes.
void add_differences(const CommonNames& names, const run::Origin& a, const run::Origin& b,
                     RunComparison& runs);

}  // namespace testtape::diff
