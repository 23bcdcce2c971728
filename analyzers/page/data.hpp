#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "analyzers/analysis.hpp"

namespace testtape::page {

/// The JSON that the page's scripts read. It is no contract: the scripts travel with it.
void write_data(const Report& report, const std::function<void(std::string_view)>& out);

}  // namespace testtape::page
