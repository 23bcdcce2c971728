#pragma once

#include <optional>

#include "analyzers/diagnosis.hpp"
#include "live/readers.hpp"
#include "replay/nunit/repro/project.hpp"

namespace testtape {

/// Builds a project in a temporary folder, makes its request for real, and diagnoses that run. Nothing if it
/// left no evidence. Throws Error if it cannot be built.
std::optional<Diagnosis> run_for_real(const Readers& readers, const nunit::Sample& sample,
                                      const nunit::Project& project);

/// The first thing in which a real run of a sample differs from the model's; empty if there is none.
std::string difference_from_model(const Diagnosis& real, const nunit::Sample& sample);

}  // namespace testtape
