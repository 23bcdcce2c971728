#include "analyzers/analysis.hpp"

#include <algorithm>

#include "engine/support/shell.hpp"
#include "schemas/shell.hpp"

namespace testtape {
namespace {

bool names_a_drive(const Record* record) {
    return std::ranges::any_of(record->subjects,
                               [](const auto& each) { return each.second.text.find(":\\") == 1; });
}

/// The one that the evidence names, or else the usual one of its system.
Shell shell_in(const Store& store) {
    bool is_of_windows = false;
    for (const Record* session : store.sessions()) {
        const Stated* stated = session->fact(origin::shell);
        if (const auto named = stated != nullptr ? shell_named(stated->text) : std::nullopt) return *named;
        is_of_windows |= names_a_drive(session) || std::ranges::any_of(session->runs, names_a_drive);
    }
    return is_of_windows ? Shell::powershell : Shell::posix;
}

}  // namespace

Analysis::Analysis(std::vector<Analyzer> analyzers, Details details)
    : analyzers_(std::move(analyzers)), store_(std::make_shared<Store>(details)) {
    for (const Analyzer& analyzer : analyzers_) {
        for (const auto make : analyzer.trackers) store_->add_tracker(make());
    }
}

std::shared_ptr<const Store> Analysis::store() {
    store_->finish();
    return store_;
}

Report Analysis::report() { return report_of(store(), analyzers_); }

Report report_of(const std::shared_ptr<const Store>& recorded, const std::vector<Analyzer>& analyzers) {
    suggest_shell(shell_in(*recorded));
    Report report;
    for (const Analyzer& analyzer : analyzers) analyzer.add_runs(recorded, report);
    for (Diagnosis& diagnosis : report.runs) {
        if (!diagnosis.run.store) diagnosis.run.store = recorded;
        for (const Record* record : diagnosis.run.records) {
            if (record->id != 0) diagnosis.run.recorded_runs.push_back(record->id);
        }
    }
    return report;
}

}  // namespace testtape
