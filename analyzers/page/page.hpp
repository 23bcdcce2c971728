#pragma once

#include <string>

#include "analyzers/page/transcript.hpp"

namespace testtape::page {

/// One page that needs no other file. All that a source says is in it as JSON, and is shown only as text.
std::string as_html(const Report& report, const Transcript& transcript);

}  // namespace testtape::page
