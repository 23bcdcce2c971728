#pragma once

#include <memory>

#include "analyzers/analysis.hpp"
#include "replay/run/ledger.hpp"

namespace testtape::run {

/// For the runs that testtape makes or follows itself.
std::unique_ptr<Analyzer> make_analyzer();

/// A diagnosis for each suite, in order, and then one for each session that has none.
void add_runs(const std::shared_ptr<const LedgerFold>& fold, testtape::Report& report);

}  // namespace testtape::run
