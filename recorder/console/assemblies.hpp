#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "recorder/console/invocation.hpp"

namespace testtape::console {

struct Assembly {
    std::string path;  ///< As much of it as is shown. Empty for one that is only counted.
    std::string target_framework;
    std::uint32_t line = 0;
};

/// Which assemblies an invocation ran, and what is said of each.
struct Attribution {
    std::vector<Assembly> assemblies;
    /// For each entry, the places of those that it is about. None if it is about all, or if that is in doubt:
    /// runners that work side by side mix their lines.
    std::vector<std::vector<std::size_t>> subjects;
    std::size_t files = 0;  ///< How many assemblies the runners counted.
};

/// Disbelieves a message that no test was found where the rest shows it to be a test's output.
Attribution attribute(Invocation& invocation);

}  // namespace testtape::console
