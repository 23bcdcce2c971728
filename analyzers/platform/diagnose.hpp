#pragma once

#include <span>
#include <vector>

#include "analyzers/diagnosis.hpp"
#include "replay/platform/run_sources.hpp"

namespace testtape::platform {

/// For a run of which the adapter left no record. `listed` is the assembly's tree, if that is known.
Diagnosis diagnose(const RunSources& sources, std::vector<TestCase> listed);

/// Adds what the platform's side shows to the diagnosis of an adapter's own record.
void add_sources(const RunSources& sources, Diagnosis& diagnosis);

struct Diagnosed {
    const RunSources* sources = nullptr;
    Diagnosis* diagnosis = nullptr;
};

/// build-succeeds and verdict-explained, and the findings about a recorded command as a whole. It comes last,
/// as any run of a command may account for its verdict.
void check_verdicts(std::span<const Diagnosed> runs);

}  // namespace testtape::platform
