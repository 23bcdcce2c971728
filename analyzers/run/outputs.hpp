#pragma once

#include <span>
#include <string>

#include "analyzers/analysis.hpp"
#include "analyzers/run/summary.hpp"
#include "engine/run/plan.hpp"

// What `run` prints. A report gives the findings.

namespace testtape::run {

/// For a terminal. With `all`, every failure is shown whole.
std::string as_text(const Summary& summary, const testtape::Report& report, bool all);
std::string as_text(const Plan& plan, std::span<const Suite> suites, const Options& options);

std::string as_json(const Summary& summary, const testtape::Report& report, const std::string& tape);
std::string as_json(const Plan& plan, std::span<const Suite> suites, const Options& options);

std::string as_junit(const Summary& summary, const testtape::Report& report);

}  // namespace testtape::run
