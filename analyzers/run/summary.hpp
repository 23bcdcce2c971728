#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analyzers/analysis.hpp"

namespace testtape::run {

/// The tests of a report that have a result or should have one, each row with its last attempt.
struct Summary {
    struct Line {
        const Diagnosis* suite = nullptr;
        const TestCase* test = nullptr;

        /// An outcome that is neither a pass nor a failure counts as skipped.
        [[nodiscard]] Outcome outcome() const;
    };

    struct FailureGroup {
        std::string type;
        std::vector<Line> failures;
    };

    std::vector<Line> lines;
    Ticks duration{};  ///< From the session's start to its end.

    [[nodiscard]] std::size_t count(Outcome outcome) const;
    [[nodiscard]] std::size_t flaky() const;

    /// Passed over total, in percent; 0 for an empty run.
    [[nodiscard]] double pass_rate() const;

    /// The largest group first.
    [[nodiscard]] std::vector<FailureGroup> failures_by_type() const;
};

/// It refers to `report`.
Summary summarize(const testtape::Report& report);

/// `timeout`, `crash`, `framework-error`, the name of an exception, or else `assertion`.
std::string type_of_failure(std::string_view label, std::string_view message);

}  // namespace testtape::run
