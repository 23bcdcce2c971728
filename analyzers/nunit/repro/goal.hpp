#pragma once

#include <set>
#include <string>

#include "analyzers/diagnosis.hpp"
#include "analyzers/nunit/study.hpp"
#include "replay/nunit/repro/sample.hpp"

namespace testtape::nunit {

/// The codes of the findings that a project is to show.
using Goal = std::set<std::string>;

/// The findings about the run itself, and not about its files. A filter that cannot be read is
/// `run-complete`, since only a prediction can say more.
Goal faults_in(const Diagnosis& diagnosis);

/// Those of them with the gravest severity.
Goal gravest_faults_in(const Diagnosis& diagnosis);

/// What the model makes of a sample. It refers to the sample's tree.
Study study_of(const Sample& sample);

/// Whether two predictions for one tree end alike, and run and report the same tests.
bool behave_alike(const Prediction& a, const Prediction& b, const Tree& tree);

}  // namespace testtape::nunit
