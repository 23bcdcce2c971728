#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyzers/analysis.hpp"
#include "engine/bisect/question.hpp"

namespace testtape::order {

/// One test in a run of the evidence, and the tests that came before it. It refers to the report.
struct Precedent {
    const Diagnosis* diagnosis = nullptr;
    const TestCase* test = nullptr;
    ObservationRef seen;  ///< Its first failure, or else its result or its start; null if it has none.
    std::vector<std::size_t>
        before;  ///< Rows of the same table: those of its host, in the order in which they ran.
    bool has_other_hosts = false;

    [[nodiscard]] bool failed() const {
        return test->first_failure || test->failed() || (test->start && !test->outcome);
    }

    /// After which it was ended, if it was.
    [[nodiscard]] std::optional<Ticks> time_limit() const;
};

/// Of the test that a user means by `query`, in a run where it failed if there is one. Nothing if no run has
/// such a test. The report needs Details::all. Throws Error for a query that means several.
std::optional<Precedent> precedent_of(const std::string& query, const Report& report);

/// The same tests among the items of a suite, as far as it has them. Nothing if it lacks the subject.
std::optional<bisect::Subject> subject_in(const run::Suite& suite, const Precedent& precedent);

}  // namespace testtape::order
