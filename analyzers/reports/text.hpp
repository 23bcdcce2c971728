#pragma once

#include <string>

#include "analyzers/analysis.hpp"

namespace testtape {

struct TextOptions {
    bool story = true;
    bool all = false;       ///< Every affected test, and no text shortened.
    bool evidence = false;  ///< Files and lines.
    bool steps = false;     ///< The whole call chain.
    bool executed = false;  ///< The tests that ran.
    bool colour = false;
};

/// For a terminal. Whatever a source says is shown as text, and cannot steer it.
std::string as_text(const Report& report, const TextOptions& options);

}  // namespace testtape
