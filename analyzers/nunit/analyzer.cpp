#include "analyzers/nunit/analyzer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analyzers/nunit/fixes.hpp"
#include "analyzers/nunit/insight.hpp"
#include "analyzers/nunit/messages.hpp"
#include "analyzers/nunit/mtp_rules.hpp"
#include "analyzers/nunit/rules.hpp"
#include "analyzers/nunit/story.hpp"
#include "analyzers/platform/diagnose.hpp"
#include "engine/support/text.hpp"

namespace testtape::nunit {
namespace {

class DumpAnalyzer final : public Analyzer {
public:
    void take(const Event& event, const Catalog& catalog) override {
        folds_->dumps.take(event, catalog);
        folds_->others.take(event, catalog);
    }

    void add_to(Report& report) const override {
        folds_->pool->forget();
        const auto bound = std::make_shared<const Bound>(folds_, report.notices);
        const auto diagnose_dump = [&](const Dossier& dossier) {
            Study study = study_as_recorded(dossier);
            Diagnosis diagnosis = diagnose(study);
            add_insight(std::move(study), bound, diagnosis);
            return diagnosis;
        };
        add_runs(bound->binder, diagnose_dump, report);
    }

private:
    struct Folds {
        std::shared_ptr<TextPool> pool = std::make_shared<TextPool>();
        TraceFold dumps{pool};
        platform::WitnessFold others{pool};
    };

    /// All that a study refers to. Its insight may outlive the analyzer.
    struct Bound {
        Bound(std::shared_ptr<const Folds> from, std::vector<std::string>& notices)
            : folds(std::move(from)), binder(folds->dumps, folds->others, notices) {}

        std::shared_ptr<const Folds> folds;
        Binder binder;
    };

    std::shared_ptr<Folds> folds_ = std::make_shared<Folds>();
};

/// What a prediction had to take on trust.
void add_doubts(const Derivation& derivation, Diagnosis& diagnosis) {
    if (!derivation.known.whole) {
        diagnosis.run.complete = false;
        diagnosis.undetermined.push_back(
            {"explore-replays", fmt::format("the whole tree: this predicts only for the {} in the dump. Add "
                                            "the D_ dump, or name the project",
                                            counted(derivation.tree().cases(), "test"))});
    }
    if (const std::string& property = derivation.prediction.numeric_property; !property.empty()) {
        diagnosis.undetermined.push_back(
            {"run-complete", fmt::format("the type of the property {}: this takes it for a string. If it is "
                                         "a number, NUnit throws and no test runs",
                                         property)});
    }
}

/// A damaged dump fails its run, unless another source shows how that ended.
void weigh_damage(Diagnosis& diagnosis) {
    Finding* damage = diagnosis.find("dump-intact");
    if (damage == nullptr || diagnosis.run.complete || diagnosis.find("run-complete") != nullptr) return;
    damage->severity = Severity::error;
    std::ranges::stable_sort(diagnosis.findings, std::greater(), &Finding::severity);
}

}  // namespace

std::unique_ptr<Analyzer> make_analyzer() { return std::make_unique<DumpAnalyzer>(); }

void add_runs(const Binder& binder, const std::function<Diagnosis(const Dossier&)>& diagnose_dump,
              Report& report) {
    const std::size_t first = report.runs.size();
    std::vector<const Dossier*> dossiers;
    const auto add = [&](const Dossier& dossier) {
        dossiers.push_back(&dossier);
        report.runs.push_back(dossier.trace != nullptr ? diagnose_dump(dossier)
                                                       : diagnose_without_dump(dossier));
    };
    const auto add_dumps = [&](bool stale) {
        for (const Dossier& dossier : binder.dumps()) {
            const bool lent = std::ranges::count(binder.others(), dossier.trace, &Dossier::listing) > 0;
            if (!lent && (dossier.stale != nullptr) == stale) add(dossier);
        }
    };
    add_dumps(false);
    std::ranges::for_each(binder.others(), add);
    add_dumps(true);

    const std::span added = std::span(report.runs).subspan(first);
    const bool any_complete =
        std::ranges::any_of(added, [](const Diagnosis& one) { return one.run.complete; });
    std::vector<platform::Diagnosed> diagnosed;
    for (std::size_t i = 0; i < added.size(); ++i) {
        const Dossier& dossier = *dossiers[i];
        if (dossier.account != nullptr) diagnosed.push_back({dossier.account, &added[i]});
        // A dump that says nothing may be of any of the other runs.
        const bool spare = dossier.stale != nullptr || (any_complete && added[i].run.tests.empty());
        if (dossier.trace != nullptr && !dossier.trace->is_listing() && !spare) weigh_damage(added[i]);
    }
    platform::check_verdicts(diagnosed);
}

Diagnosis check_invariants(const Study& study) {
    const AdapterRun& run = study.run;
    Diagnosis diagnosis{.run = to_test_run(run), .headline = headline_of(run), .story = story_of(run)};
    Verdicts verdicts(run, diagnosis);
    // A finding can follow only one that came before it.
    check_freshness(run, verdicts);
    check_dump(run, verdicts);
    if (run.scenario.entry != Entry::discovery) {
        check_selection(run, verdicts);
        check_results(run, verdicts);
        check_filters(run, verdicts);
        check_explicit_tests(run, verdicts);
        check_names(run, diagnosis);
    }
    const Derivation* derivation = study.derivation.get();
    if (derivation != nullptr) {
        check_selected_names(run, *derivation, verdicts);
        check_readings(run, *derivation, verdicts);
        check_against_model(run, *derivation, verdicts);
        if (study.predicted) add_doubts(*derivation, diagnosis);
    }
    std::ranges::stable_sort(diagnosis.findings, std::greater(), &Finding::severity);
    return diagnosis;
}

Diagnosis diagnose(const Study& study) {
    const AdapterRun& run = study.run;
    Diagnosis diagnosis = check_invariants(study);
    if (study.derivation && study.derivation->holds()) offer_fixes(*study.derivation, diagnosis.findings);
    if (run.account != nullptr) {
        platform::add_account(*run.account, diagnosis);
        explain_exception({.settings = run.settings, .account = run.account}, run.adapter, diagnosis);
    }
    return diagnosis;
}

Diagnosis diagnose_with_replay(const Study& study) {
    Diagnosis diagnosis = diagnose(study);
    if (study.predicted) return diagnosis;
    Replay& replay = diagnosis.replay.emplace(Replay{.obstacle = obstacle_to_replay(study.run)});
    if (!study.derivation) return diagnosis;
    const Derivation& derivation = *study.derivation;
    replay.whole_tree = derivation.known.whole;
    if (const auto& parted = derivation.divergence ? derivation.divergence : derivation.divergence_as_given) {
        replay.divergence = {std::string(parted->step()), std::string(parted->what()), parted->expected,
                             parted->actual};
    }
    if (derivation.holds()) {
        replay.fits = values_that_fit(study.run, derivation);
    } else if (!derivation.divergence) {
        replay.obstacle = "it needs " + derivation.prediction.stop->reason;
    }
    return diagnosis;
}

}  // namespace testtape::nunit
