#pragma once

#include <string>

#include "analyzers/page/transcript.hpp"

namespace testtape::page {

/// The JSON that the page's scripts read. It is no contract: the scripts travel with it.
std::string data_of(const Report& report, const Transcript& transcript);

}  // namespace testtape::page
