#include "cli/redacting.hpp"

#include <utility>

#include "analyzers/redaction/summary.hpp"
#include "cli/providers.hpp"
#include "engine/tape/tape_reader.hpp"
#include "engine/tape/tape_writer.hpp"

namespace testtape::cli {
namespace {

/// Without the tests, so that those of both reports are never held at once.
Report findings_of(Analysis& analysis) {
    Report report = analysis.report();
    for (Diagnosis& diagnosis : report.runs) {
        diagnosis.explainer.reset();
        diagnosis.run.store.reset();
        diagnosis.run.records.clear();
        diagnosis.run.tests = std::vector<TestCase>();
    }
    return report;
}

Report findings_in(const redaction::Original& original) {
    Analysis analysis(analyzers());
    original.copy_to(analysis);
    return findings_of(analysis);
}

/// As whoever is given the tape will read it.
Report findings_in(std::string_view image) {
    Analysis analysis(analyzers());
    std::uint32_t last_batch = 0;
    tape::read_tape(image, analysis, last_batch);
    return findings_of(analysis);
}

}  // namespace

RedactedTape redacted(redaction::Original& original, bool keep_names) {
    // Before the renaming, whose many small strings leave the heap in pieces.
    const Report before = findings_in(original);
    tape::TapeWriter tape;
    const redaction::Ledger ledger =
        original.redact_to(tape, redaction_rules(), !keep_names, before.joined_by_names);
    std::string bytes = tape.close();
    const auto survival = redaction::compare(before, findings_in(bytes), ledger);
    return {std::move(bytes), redaction::summary_of(ledger, survival), tape.events(), tape.sources().size()};
}

}  // namespace testtape::cli
