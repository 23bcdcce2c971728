#pragma once

#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "analyzers/diagnosis.hpp"
#include "replay/nunit/adapter_run.hpp"

namespace testtape::nunit {

using Cases = std::vector<const TestCase*>;

template <class Predicate>
Cases cases_where(const AdapterRun& run, const Predicate& predicate) {
    Cases cases;
    for (const TestCase& test : run.tests) {
        if (std::invoke(predicate, test)) cases.push_back(&test);
    }
    return cases;
}

/// Where the rules put what they find.
class Verdicts {
public:
    Verdicts(const AdapterRun& run, Diagnosis& diagnosis) : run_(&run), diagnosis_(&diagnosis) {}

    /// Names `cases` in the finding, and cites the first of them.
    void broken(Finding finding, const Cases& cases = {});

    void undetermined(std::string_view code, std::string needs);

    /// For an invariant that the missing part of the dump would settle.
    void lacks_evidence(std::string_view code);

    /// For an invariant that the run's settings would settle.
    void lacks_settings(std::string_view code);

    /// The first of these codes that is broken; empty if none is.
    [[nodiscard]] std::string first_broken(std::initializer_list<std::string_view> codes) const;

    /// `23 tests`, or `at least 23 tests` where results are missing.
    [[nodiscard]] std::string so_many(const Cases& cases, std::string_view one, std::string_view many) const;

private:
    const AdapterRun* run_;
    Diagnosis* diagnosis_;
};

/// What happened to the filter, as the cause of a finding.
std::string cause_from(const Rewrite& rewrite);

}  // namespace testtape::nunit
