#pragma once

#include "analyzers/nunit/study.hpp"
#include "replay/nunit/repro/sample.hpp"

namespace testtape::nunit {

/// Takes from a run what a project can show of it. Throws Error if it has no tree of tests.
Sample sample_of(const Study& study, Gaps& gaps);

}  // namespace testtape::nunit
