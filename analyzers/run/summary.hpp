#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "replay/run/ledger.hpp"

namespace testtape::run {

/// The results of some suites, each row once, with its last attempt. It refers to their ledgers.
struct Summary {
    struct Line {
        const SuiteLedger* suite = nullptr;
        const Row* row = nullptr;  ///< Null for a test that was asked for and has no result.
        const Entry* entry = nullptr;

        [[nodiscard]] const std::string& name() const {
            return row != nullptr ? row->name : entry->test.full_name;
        }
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

Summary summarize(const LedgerFold& fold);

/// `timeout`, `crash`, `framework-error`, the name of an exception, or else `assertion`.
std::string type_of_failure(const Result& result);

}  // namespace testtape::run
