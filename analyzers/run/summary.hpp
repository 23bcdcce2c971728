#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "analyzers/analysis.hpp"
#include "analyzers/failure/text.hpp"
#include "engine/store/result_details.hpp"

namespace testtape::run {

/// The tests of a report that have a result or should have one, each row with its last attempt.
struct Summary {
    struct Line {
        const Diagnosis* suite = nullptr;
        const TestCase* test = nullptr;

        /// An outcome that is neither a pass nor a failure counts as skipped.
        [[nodiscard]] Outcome outcome() const;
        [[nodiscard]] std::string_view label() const;
    };

    struct FailureGroup {
        std::string type;
        std::vector<Line> failures;
    };

    std::vector<Line> lines;
    Ticks duration{};  ///< From the session's start to its end.

    std::map<Outcome, std::size_t> unnamed;  ///< The results that console text only counts.
    mutable std::map<const Diagnosis*, RunResults> details;
    bool several_suites = false;

    [[nodiscard]] std::size_t total() const;
    [[nodiscard]] std::size_t count(Outcome outcome) const;
    [[nodiscard]] std::size_t flaky() const;

    /// Passed over total, in percent; 0 for an empty run.
    [[nodiscard]] double pass_rate() const;

    [[nodiscard]] failure::Account account_of(const Line& line) const;

    /// The largest group first.
    [[nodiscard]] std::vector<FailureGroup> failures_by_type() const;
};

/// The results that a source counts and does not name.
std::map<Outcome, std::size_t> unnamed_results_of(const Diagnosis& suite);

/// It refers to `report`.
Summary summarize(const testtape::Report& report);

/// `5 tests: 4 passed, 1 failed, 0 skipped, in 1.2 s`
std::string total_of(const Summary& summary);

/// Why there are more results than listed tests, as a clause; empty unless rows appeared at run time.
std::string growth_of(std::span<const Diagnosis> runs);

/// Whether some runs are of one assembly, and not the builds for its target frameworks. They then have no
/// total.
bool repeats_a_suite(const testtape::Report& report);

/// Its target framework; empty if it has none.
std::string variant_of(const TestRun& run);

/// `Shop.dll (net8.0)`
std::string label_of(std::string_view path, std::string_view variant);

/// `timeout`, `crash`, `framework-error`, the name of an exception, or else `assertion`.
std::string type_of_failure(std::string_view label, std::string_view message);

}  // namespace testtape::run
