#pragma once

#include <string>

#include "analyzers/analysis.hpp"
#include "engine/support/files.hpp"

namespace testtape::page {

/// One page that needs no other file. All that a source says is in it as JSON, and is shown only as text.
void write_html(const Report& report, const Write& write);

}  // namespace testtape::page
