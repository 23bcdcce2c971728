#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "replay/platform/marks.hpp"

namespace testtape::platform {

/// Sorts sources into runs. Times and processes decide where they can. Where they cannot, files that lie or
/// were given together are joined, unless there is a choice. One that names no assembly may be in several
/// groups.
std::vector<std::vector<const Marks*>> group_by_run(std::span<const Marks> all,
                                                    std::vector<std::string>& notices);

/// How much of their paths two files share, if it is likely that the user meant them to go together.
std::optional<std::size_t> closeness(const Source& a, const Source& b);

}  // namespace testtape::platform
