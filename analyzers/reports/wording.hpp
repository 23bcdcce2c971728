#pragma once

#include <string>

#include "analyzers/diagnosis.hpp"

// Phrases that more than one report uses.

namespace testtape {

/// `12 ms`, `3.4 s`.
std::string duration_text(Ticks duration);

/// The assembly and the headline.
std::string title_of(const Diagnosis& diagnosis);

/// `entry_point` gives `entry point`.
std::string in_words(std::string name);

}  // namespace testtape
