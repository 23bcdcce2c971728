#pragma once

#include "analyzers/nunit/verdicts.hpp"
#include "replay/nunit/rederivation.hpp"

// The invariants, which say what the user meant. docs/findings.md explains each code.

namespace testtape::nunit {

/// dump-intact, translation-total, run-complete, path-consistent, pair-consistent
void check_dump(const AdapterRun& run, Verdicts& verdicts);

/// dump-fresh
void check_freshness(const AdapterRun& run, Verdicts& verdicts);

/// names-stable
void check_names(const AdapterRun& run, Diagnosis& diagnosis);

/// no-widening, input-respected, filter-string-used, no-match-no-run, input-found, names-unique
void check_selection(const AdapterRun& run, Verdicts& verdicts);

/// result-reportable, found-finishes, selected-not-dropped, events-paired, totals-agree
void check_results(const AdapterRun& run, Verdicts& verdicts);

/// filter-survives, never-blank, filter-well-rooted
void check_filters(const AdapterRun& run, Verdicts& verdicts);

/// explicit-not-incidental, explicit-on-request, none-means-none
void check_explicit_tests(const AdapterRun& run, Verdicts& verdicts);

/// dialects-agree, list-equals-run, category-spelling, where-used, partition-exact
void check_readings(const AdapterRun& run, const Derivation& derivation, Verdicts& verdicts);

/// explore-replays, final-replays, run-replays
void check_against_model(const AdapterRun& run, const Derivation& derivation, Verdicts& verdicts);

}  // namespace testtape::nunit
