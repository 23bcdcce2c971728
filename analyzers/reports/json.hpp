#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "analyzers/analysis.hpp"

namespace testtape {

/// As schemas/report.schema.json describes it.
std::string as_json(const Report& report);

/// The same in parts, as they are made.
void write_json(const Report& report, const std::function<void(std::string_view)>& out);

}  // namespace testtape
