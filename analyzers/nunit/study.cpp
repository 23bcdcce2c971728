#include "analyzers/nunit/study.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "replay/nunit/model/dialects.hpp"
#include "replay/nunit/model/events.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {
namespace {

class FoldSink final : public Catalog {
public:
    explicit FoldSink(TraceFold& fold) : fold_(&fold) {}
    void append(const Event& event) override { fold_->take(event, *this); }

private:
    TraceFold* fold_;
};

/// Where the adapter did not translate the filter string, only the model can say which tests it means.
void mark_asked_by_filter_string(AdapterRun& run, const Derivation& derivation) try {
    const auto text = derivation.request.filter_string();
    if (!text || (run.scenario.reader != Reader::vstest && !run.scenario.is("S")) ||
        !run.integrity.whole_tree)
        return;
    const Tree& tree = derivation.tree();
    const NodeSet matched =
        matched_by_vstest(vstest::FilterString(*text, derivation.request.dialect), derivation.request, tree);
    std::unordered_map<std::string_view, bool> by_name;
    for (const Node& node : tree.nodes()) by_name[node.full_name] |= matched[tree.index_of(node)];
    for (Case& test : run.cases) test.asked = test.found != nullptr && by_name[test.name];
} catch (const SyntaxError&) {
    return;
} catch (const Unpredictable&) {
    return;
}

/// The dump shows what happened, and the model that does the same knows why.
void take_reasons(AdapterRun& run, const Derivation& derivation) {
    const Prediction& prediction = derivation.prediction;
    run.explore_reason = prediction.explore_reason;
    if (prediction.stop && !run.end.normal() && run.end.how != Ending::ends_in_engine) {
        const bool guessed = derivation.request.numbers == Numbers::are_numbers;
        run.end.reason = (guessed ? "most likely, " : "") + prediction.stop->reason;
    }
    // The dump's own words for a limit are the more careful, since its value may only be assumed.
    if (run.rewrite.kind != Rewrite::Kind::dropped && run.rewrite.kind != Rewrite::Kind::replaced &&
        !prediction.rewrite_reason.empty()) {
        run.rewrite.reason = prediction.rewrite_reason;
    }
}

/// What was asked for, as far as it is known. A setting that the search only assumed stays, as the dump needs
/// it.
Request base_request(const AdapterRun& run, const Changes& changes, std::vector<std::string>& notices) {
    const auto derivation = rederive(run);
    const bool fitted = derivation && derivation->holds();
    Request request = fitted ? derivation->request : request_of(run);
    request.numbers = Numbers::are_text;
    const std::string_view name = file_name(run.trace->path());
    if (fitted && !changes.settings) {
        for (const auto& [path, value] : derivation->assumed) {
            if (std::ranges::find(changes.values, path, &Field::name) != changes.values.end()) continue;
            notices.push_back(fmt::format("{}: taking {}={}, which fits the dump. Change it with --set", name,
                                          path, value));
        }
    }
    const bool shows_request =
        fitted ? !request.picked : run.scenario.entry == Entry::discovery || run.filters.initial;
    if (!shows_request && !changes.filter && !changes.selected) {
        throw Error(fmt::format(
            "{}: this dump does not show which tests were asked for. Add --filter or --select-from",
            run.trace->call->source.name));
    }
    return request;
}

}  // namespace

Study study_as_recorded(const Dossier& dossier) {
    Study study{.run = reconstruct(dossier)};
    if (auto derivation = rederive(study.run)) {
        study.derivation = std::make_shared<const Derivation>(std::move(*derivation));
        if (study.derivation->holds()) {
            take_reasons(study.run, *study.derivation);
            mark_asked_by_filter_string(study.run, *study.derivation);
        }
    }
    return study;
}

Study study_as_predicted(const Dossier& dossier, const Changes& changes, std::vector<std::string>& notices) {
    const AdapterRun recorded = reconstruct(dossier);
    const std::string& file = dossier.trace->call->source.name;
    const auto derivation = std::make_shared<Derivation>(Derivation{.known = known_tree(recorded)});
    if (derivation->known.tree == nullptr) {
        throw Error(fmt::format(
            "{}: it has no whole tree of tests to predict from. Add the D_ dump, or name the project", file));
    }
    const Tree& tree = derivation->tree();
    derivation->request = changes.applied_to(base_request(recorded, changes, notices));
    
    derivation->prediction = predict(tree, derivation->request);

    const auto fold = std::make_shared<TraceFold>();
    FoldSink sink(*fold);
    emit(derivation->prediction, tree, derivation->request, file, sink);
    const Dossier own{
        .trace = fold->traces().front(), .settings = &derivation->request.settings, .whole_tree = &tree};
    Study study{reconstruct(own), derivation, fold};
    mark_asked_by_filter_string(study.run, *derivation);
    return study;
}

Study study(const Dossier& dossier, const Changes& changes, std::vector<std::string>& notices) {
    return changes.any() || dossier.trace->is_listing() ? study_as_predicted(dossier, changes, notices)
                                                        : study_as_recorded(dossier);
}

}  // namespace testtape::nunit
