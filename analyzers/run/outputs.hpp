#pragma once

#include <span>
#include <string>

#include "analyzers/analysis.hpp"
#include "analyzers/run/summary.hpp"
#include "engine/run/plan.hpp"

// What `run` prints. A report gives the findings.

namespace testtape::run {

/// For a terminal, where the failures have been shown: their names and places, the findings and the total.
std::string as_text(const Summary& summary, const testtape::Report& report, failure::Look look);
/// The same, after the run's time and commit and its failures.
std::string review(const Summary& summary, const testtape::Report& report, failure::Look look);
std::string as_text(const Plan& plan, std::span<const Suite> suites, const Options& options);

std::string as_json(const Summary& summary, const testtape::Report& report, const std::string& tape);
std::string as_json(const Plan& plan, std::span<const Suite> suites, const Options& options);

std::string as_junit(const Summary& summary, const testtape::Report& report);

}  // namespace testtape::run
