#pragma once

#include <vector>

#include "analyzers/diagnosis.hpp"
#include "replay/nunit/rederivation.hpp"

namespace testtape::nunit {

/// Tries changes to the settings, the filter and the versions on the model, and gives the first of each kind
/// that runs what the user meant to the gravest finding that a change could mend.
void offer_fixes(const Derivation& derivation, std::vector<Finding>& findings);

}  // namespace testtape::nunit
