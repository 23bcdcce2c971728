#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "analyzers/page/transcript.hpp"

namespace testtape::page {

/// The JSON that the page's scripts read. It is no contract: the scripts travel with it.
std::string data_of(const Report& report, const Transcript& transcript);

/// The same in parts, as they are made.
void write_data(const Report& report, const Transcript& transcript,
                const std::function<void(std::string_view)>& out);

}  // namespace testtape::page
