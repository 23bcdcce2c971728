#pragma once

#include <span>

#include "analyzers/diagnosis.hpp"
#include "engine/store/store.hpp"

// The invariants of a run of our own. docs/findings.md explains each code.

namespace testtape::run {

/// run-complete, host-survives, ends-in-time, framework-answers, suite-loads, input-respected,
/// found-finishes, order-independent, spreads-safely, flaky, tests-ran. `others_ran` says that another suite
/// of its session has a test to run.
void check_suite(const Record& suite, bool others_ran, Diagnosis& diagnosis);

/// run-complete, steps-pass
void check_session(const Record& session, Diagnosis& diagnosis);

/// run-complete and tests-ran, for a session that came to no suite. It follows check_session.
void check_empty_session(const Record& session, Diagnosis& diagnosis);

/// verdict-explained, once each suite of the session has its other findings.
void check_exit_code(const Record& session, std::span<Diagnosis* const> diagnoses);

/// shards-complete, shards-disjoint. Each diagnosis is of a suite.
void check_shards(std::span<Diagnosis> diagnoses);

}  // namespace testtape::run
