#include "analyzers/reports/wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/support/time.hpp"

namespace testtape {

std::string duration_text(Ticks duration) {
    const double seconds = to_seconds(duration);
    return seconds < 1 ? fmt::format("{:.0f} ms", seconds * 1000) : fmt::format("{:.1f} s", seconds);
}

std::string title_of(const Diagnosis& diagnosis) {
    std::string title = diagnosis.run.assembly.empty() ? "(assembly not named)" : diagnosis.run.assembly;
    for (const std::string& phrase : diagnosis.headline) title += " · " + phrase;
    return title;
}

std::string in_words(std::string name) {
    if (name == "generation") return "build";
    std::ranges::replace(name, '_', ' ');
    return name;
}

}  // namespace testtape
