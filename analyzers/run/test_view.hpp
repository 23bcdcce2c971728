#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzers/failure/text.hpp"
#include "analyzers/run/summary.hpp"

// What `show TEST` prints.

namespace testtape::run {

/// One result that history has of a test.
struct PastResult {
    std::string test;
    std::string variant;
    std::string time;
    std::string outcome;
    std::optional<double> seconds;
};

/// The lines of the tests that a user means by `query`, the failures first. Empty if it means none that has a
/// result, or should have one. Throws Error if it means several tests that are not rows of one method.
std::vector<Summary::Line> lines_meant(std::string_view query, const Summary& summary,
                                       const testtape::Report& report);

/// `past` has the latest first.
std::string as_text(const Summary& summary, std::span<const Summary::Line> lines,
                    std::span<const PastResult> past, bool colour);
std::string as_json(const Summary& summary, std::span<const Summary::Line> lines,
                    std::span<const PastResult> past, const std::string& tape);

/// Those of `past` that are of this line's test.
std::vector<PastResult> past_of(const Summary::Line& line, std::span<const PastResult> past);

}  // namespace testtape::run
