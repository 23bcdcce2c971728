#pragma once

#include "analyzers/diagnosis.hpp"
#include "replay/nunit/adapter_run.hpp"

namespace testtape::nunit {

/// For a run that left no dump, of any framework. Where it is NUnit's, this adds what follows from the
/// adapter's messages: the faults of the filter, and a count of matches above the limit.
Diagnosis diagnose_without_dump(const RunFiles& run_files);

/// Names the place in the filter string on which the platform or the adapter failed, if the run failed so.
void explain_exception(const RunFiles& run_files, const VersionRange& adapter, Diagnosis& diagnosis);

}  // namespace testtape::nunit
