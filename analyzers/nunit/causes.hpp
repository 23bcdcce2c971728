#pragma once

#include <vector>

#include "analyzers/explainer.hpp"
#include "analyzers/nunit/study.hpp"

namespace testtape::nunit {

/// Finds on the model what makes two runs part: it gives one run's request a single factor of the other's,
/// and sees whether the prediction then is the other run. None unless the model can speak for both.
std::vector<Cause> causes_between(const Study& a, const Study& b, const CommonName& in_a,
                                  const CommonName& in_b);

}  // namespace testtape::nunit
