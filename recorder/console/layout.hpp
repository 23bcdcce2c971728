#pragma once

#include <vector>

#include "recorder/console/lines.hpp"

// What happened to a text as a whole, on its way from the console.

namespace testtape::console {

/// Takes off a prefix of unknown form that most lines have, if a run's first line stands behind it. Gives
/// whether there was one.
bool strip_common_prefix(std::vector<Line>& lines);

/// Joins the lines that a terminal broke at its width, if that shows more of a run.
void unwrap(std::vector<Line>& lines);

}  // namespace testtape::console
