#pragma once

#include <memory>
#include <vector>

#include "analyzers/insight.hpp"
#include "replay/run/ledger.hpp"
#include "replay/test_run.hpp"

namespace testtape::run {

/// One for each row, and for each test that has none.
std::vector<TestCase> test_cases_of(const SuiteLedger& suite);

/// `fold` owns the suite.
std::shared_ptr<const Insight> make_insight(const SuiteLedger& suite, std::shared_ptr<const LedgerFold> fold);

}  // namespace testtape::run
