#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "analyzers/explainer.hpp"
#include "analyzers/nunit/study.hpp"

namespace testtape::nunit {

/// It refers to `study`.
Narrator narrator_of(const Study& study);

}  // namespace testtape::nunit
