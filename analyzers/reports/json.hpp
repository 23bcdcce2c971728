#pragma once

#include <string>

#include "analyzers/analysis.hpp"

namespace testtape {

/// As schemas/report.schema.json describes it.
std::string as_json(const Report& report);

}  // namespace testtape
