#pragma once

#include <optional>
#include <string>

#include "replay/run/ledger.hpp"

namespace testtape::run {

/// A suite that its framework did not bring to its end, whatever became of the session.
struct EarlyEnd {
    std::string cause;
    bool by_design = false;
    bool crashed = false;
};

std::optional<EarlyEnd> early_end_of(const SuiteLedger& suite);

/// Whether the suite's tests were only listed.
bool is_listing(const SuiteLedger& suite);

/// Whether it began and never got a result.
inline bool was_running(const Entry& entry) { return entry.started && entry.rows.empty(); }

/// Whether its framework tells of tests only some time after their end.
bool reports_late(const SuiteLedger& suite);

}  // namespace testtape::run
