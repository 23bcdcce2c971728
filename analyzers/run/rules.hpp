#pragma once

#include <span>

#include "analyzers/diagnosis.hpp"
#include "replay/run/ledger.hpp"

// The invariants of a run of our own. docs/findings.md explains each code.

namespace testtape::run {

/// run-complete, host-survives, ends-in-time, framework-answers, suite-loads, input-respected,
/// found-finishes, flaky, tests-ran. `others_ran` says that another suite of its session has a test to run.
void check_suite(const SuiteLedger& suite, bool others_ran, Diagnosis& diagnosis);

/// run-complete, steps-pass
void check_session(const SessionLedger& session, Diagnosis& diagnosis);

/// shards-complete, shards-disjoint. There is a diagnosis for each suite.
void check_shards(const std::deque<SuiteLedger>& suites, std::span<Diagnosis> diagnoses);

}  // namespace testtape::run
