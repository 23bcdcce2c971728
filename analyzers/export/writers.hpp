#pragma once

#include "analyzers/export/rows.hpp"
#include "engine/support/files.hpp"

// Each gives its document to `write` in small pieces. The same results give the same bytes.

namespace testtape::exports {

struct JunitOptions {
    /// The root counts the skipped tests too, which the schema of Jenkins does not allow.
    bool skipped_in_root = false;
};

void write_junit(const Results& results, const Write& write, JunitOptions options);
void write_trx(const Results& results, const Write& write);
void write_ctrf(const Results& results, const Write& write);
void write_otlp(const Results& results, const Write& write);
void write_perfetto(const Results& results, const Write& write);

}  // namespace testtape::exports
