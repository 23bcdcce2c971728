#pragma once

#include <memory>

#include "analyzers/diagnosis.hpp"
#include "analyzers/nunit/study.hpp"

namespace testtape::nunit {

/// Gives the diagnosis of a study its insight, and says what its tests cover. `owner` keeps alive all that
/// the study refers to.
void add_insight(Study study, std::shared_ptr<const void> owner, Diagnosis& diagnosis);

}  // namespace testtape::nunit
