#pragma once

#include <memory>

#include "analyzers/explainer.hpp"
#include "engine/store/record.hpp"

namespace testtape::run {

/// It refers to `suite`.
std::shared_ptr<const Explainer> make_explainer(const Record& suite);

}  // namespace testtape::run
