#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analyzers/analysis.hpp"
#include "analyzers/nunit/regress/case_file.hpp"

namespace testtape::nunit {

struct CaseVerdict {
    enum class Kind : std::uint8_t { agrees, differs, skipped, updated };

    std::string name;
    Kind kind = Kind::agrees;
    std::string text;  ///< The first divergence, or why it was skipped.
};

/// `executed` and `unreported` are absent if the evidence does not settle them for every test.
Expectation outcome_of(const Report& report);

/// Expected beside actual, for the first thing that differs; empty if nothing does.
std::string first_difference(const Expectation& expected, const Report& report);

std::string as_text(const std::vector<CaseVerdict>& verdicts);
std::string as_junit(const std::vector<CaseVerdict>& verdicts);

}  // namespace testtape::nunit
