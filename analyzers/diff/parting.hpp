#pragma once

#include "analyzers/diff/common_names.hpp"
#include "analyzers/diff/comparison.hpp"

namespace testtape::diff {

/// Among the stages that both providers' explainers show, which come before any test runs.
std::optional<Parting> parting_in_stages(const CommonNames& names, const RunComparison& runs);

/// From the TestRuns alone, whose tests have been compared.
std::optional<Parting> parting_in_results(const RunComparison& runs);

}  // namespace testtape::diff
