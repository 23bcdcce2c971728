#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analyzers/diagnosis.hpp"
#include "replay/platform/observed_run.hpp"

// The invariants that hold for any framework. Each adds to a diagnosis that may have an adapter's findings
// already. docs/findings.md explains each code.

namespace testtape::platform {

/// run-complete, events-paired, found-finishes, abort-shown
void check_end(const ObservedRun& run, Diagnosis& diagnosis);

/// results-arrive, selected-not-dropped, tests-ran, and then check_identities
void check_tests(const ObservedRun& run, Diagnosis& diagnosis);

/// assembly-once, names-stable
void check_identities(const ObservedRun& run, Diagnosis& diagnosis);

/// file-intact, totals-agree, sources-agree
void check_files(const ObservedRun& run, Diagnosis& diagnosis);

/// Adds names-stable if a method has a case among `gone` and another among `come`.
void check_names(const std::vector<std::string_view>& gone, const std::vector<std::string_view>& come,
                 std::vector<Evidence> evidence, Diagnosis& diagnosis);

}  // namespace testtape::platform
