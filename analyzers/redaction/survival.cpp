#include "analyzers/redaction/survival.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

namespace testtape::redaction {
namespace {

std::vector<Gist> gists_of(const Diagnosis* diagnosis) {
    std::vector<Gist> gists;
    if (diagnosis == nullptr) return gists;
    for (const Finding& finding : diagnosis->findings)
        gists.push_back({finding.code, finding.severity, finding.tests.size()});
    return gists;
}

std::vector<Gist> only_in(std::vector<Gist> gists, const std::vector<Gist>& others) {
    for (const Gist& other : others) {
        if (const auto same = std::ranges::find(gists, other); same != gists.end()) gists.erase(same);
    }
    return gists;
}

std::vector<std::string> reasons_for(const TestRun& run, const Ledger& ledger) {
    std::set<std::string_view> reasons;
    for (const std::string& file : run.files) {
        if (const auto known = ledger.hazards.find(file); known != ledger.hazards.end())
            reasons.insert(known->second.begin(), known->second.end());
    }
    if (reasons.empty()) {
        return {ledger.pieces > 0 ? "it depends on the letters or the length of a name, or on a removed text"
                                  : "it depends on a removed text"};
    }
    return {reasons.begin(), reasons.end()};
}

std::string label_of(const TestRun& run) {
    const std::string subject = run.assembly.empty() ? "the run" : run.assembly;
    return run.files.empty() ? subject : subject + " in " + run.files.front();
}

}  // namespace

Survival compare(const Report& original, const Report& redacted, const Ledger& ledger) {
    Survival survival{.runs_before = original.runs.size(), .runs_after = redacted.runs.size()};
    const auto add = [&](const Diagnosis* before, const Diagnosis* after) {
        const TestRun& run = (before != nullptr ? before : after)->run;
        const auto had = gists_of(before);
        const auto has = gists_of(after);
        Change change{label_of(run), only_in(had, has), only_in(has, had), reasons_for(run, ledger)};
        survival.findings += had.size();
        survival.kept += had.size() - change.lost.size();
        if (before == nullptr || after == nullptr)
            change.reasons = {"the files are no longer joined into the same runs"};
        if (!change.lost.empty() || !change.gained.empty()) survival.changes.push_back(std::move(change));
    };
    // Recorded runs keep their numbers, while the order of a report may depend on names.
    std::map<std::vector<RunId>, std::deque<const Diagnosis*>> waiting;
    for (const Diagnosis& after : redacted.runs) waiting[after.run.recorded_runs].push_back(&after);
    for (const Diagnosis& before : original.runs) {
        auto& same = waiting[before.run.recorded_runs];
        add(&before, same.empty() ? nullptr : same.front());
        if (!same.empty()) same.pop_front();
    }
    for (const auto& [ids, rest] : waiting) {
        for (const Diagnosis* after : rest) add(nullptr, after);
    }
    return survival;
}

}  // namespace testtape::redaction
