#include "analyzers/nunit/analyzer.hpp"

#include <algorithm>

#include "analyzers/nunit/rules.hpp"
#include "analyzers/nunit/story.hpp"

namespace testtape::nunit {
namespace {

class DumpAnalyzer final : public Analyzer {
public:
    void take(const Event& event, const Catalog& catalog) override { fold_.take(event, catalog); }

    void add_to(Report& report) const override {
        for (const Dossier& dossier : pair_up(fold_, report.notices))
            report.runs.push_back(diagnose(reconstruct(dossier)));
    }

private:
    TraceFold fold_;
};

}  // namespace

std::unique_ptr<Analyzer> make_analyzer() { return std::make_unique<DumpAnalyzer>(); }

Diagnosis diagnose(const AdapterRun& run) {
    Diagnosis diagnosis{.run = to_test_run(run), .headline = headline_of(run), .story = story_of(run)};
    Verdicts verdicts(run, diagnosis);
    // A finding can follow only one that came before it.
    check_dump(run, verdicts);
    if (run.scenario.entry != Entry::discovery) {
        check_selection(run, verdicts);
        check_results(run, verdicts);
        check_filters(run, verdicts);
        check_explicit_tests(run, verdicts);
    }
    std::ranges::stable_sort(diagnosis.findings, std::greater(), &Finding::severity);
    return diagnosis;
}

}  // namespace testtape::nunit
