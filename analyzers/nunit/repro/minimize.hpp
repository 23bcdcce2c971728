#pragma once

#include "analyzers/nunit/repro/goal.hpp"

namespace testtape::nunit {

/// Takes away tests, selected names, clauses, settings, marks and outcomes, until no single one can go while
/// the model still gives the goal's findings for the same cause. The sample must have those findings.
Sample minimized(Sample sample, const Goal& goal);

}  // namespace testtape::nunit
