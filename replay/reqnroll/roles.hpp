#pragma once

#include <span>

#include "replay/reqnroll/feature.hpp"
#include "replay/reqnroll/lines.hpp"

namespace testtape::reqnroll {

/// Gives their roles to the lines below the feature's own, in any language and with no table of keywords.
///
/// A heading is `Keyword: title` with lines below it that are indented further, or with a gap above it, and
/// so is each line that has the keyword of one. A background comes first and has no title, a rule has no
/// steps, and examples are the last tables of a scenario, whose columns it uses. Hints overrule the layout.
void infer_roles(std::span<Line> lines, const Hints& hints);

}  // namespace testtape::reqnroll
