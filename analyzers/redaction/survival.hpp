#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "analyzers/analysis.hpp"
#include "analyzers/redaction/ledger.hpp"

namespace testtape::redaction {

/// As much of a finding as must be the same after a redaction.
struct Gist {
    std::string code;
    Severity severity = Severity::note;
    std::size_t tests = 0;
    bool operator==(const Gist&) const = default;
};

/// A run whose findings are not what they were.
struct Change {
    std::string run;  ///< In the original's words, if it has the run.
    std::vector<Gist> lost;
    std::vector<Gist> gained;
    std::vector<std::string> reasons;  ///< The likely ones.
};

struct Survival {
    std::size_t findings = 0;  ///< Of the original.
    std::size_t kept = 0;
    std::size_t runs_before = 0;
    std::size_t runs_after = 0;
    std::vector<Change> changes;
};

Survival compare(const Report& original, const Report& redacted, const Ledger& ledger);

}  // namespace testtape::redaction
