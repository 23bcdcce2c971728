#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "replay/reqnroll/feature.hpp"

namespace testtape::reqnroll {

enum class StepStatus : std::uint8_t {
    unstated,  ///< A project can switch off the trace of steps that pass.
    done,
    not_reached,
    unrecognized,
    // Each of the rest stops a scenario.
    error,
    skipped,
    pending,
    binding_error,
    undefined,
};

/// In the trace's own words.
std::string_view name_of(StepStatus status);

struct TracedStep {
    std::uint32_t line = 0;  ///< In the feature.
    std::string text;        ///< As it ran.
    StepStatus status = StepStatus::unstated;
    std::string message;
};

/// A test's output, held against a scenario's steps.
struct StepTrace {
    enum class Fit : std::uint8_t {
        absent,           ///< The output has no trace.
        other_steps,      ///< It is of another scenario, or of this one before an edit.
        other_arguments,  ///< The steps are these, but a table or a doc string is not.
        exact,
    };

    Fit fit = Fit::absent;
    std::vector<TracedStep> steps;  ///< Empty unless the steps fit.

    /// The one that stopped the scenario. Null if none did, as when a hook fails.
    [[nodiscard]] const TracedStep* cause() const;
};

/// Without `row`, a placeholder stands for any text.
StepTrace follow_trace(std::string_view output, const Feature& feature, const Scenario& scenario,
                       const Row* row);

}  // namespace testtape::reqnroll
