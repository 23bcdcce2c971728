#include "analyzers/impact/analyzer.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "analyzers/explainer.hpp"
#include "analyzers/run/suites.hpp"
#include "engine/support/slices.hpp"
#include "schemas/impact.hpp"
#include "schemas/run.hpp"

namespace testtape::impact {
namespace {

/// By the id of a test.
using Clauses = std::map<std::string_view, std::string_view>;

Clauses clauses_of(const Record& suite, std::string_view about) {
    Clauses clauses;
    for (const Message& said : suite.session->messages) {
        std::string_view lines = said.text;
        const std::string_view clause = take_line(lines);
        if (said.topic != about || take_line(lines) != printable(run::path_of(suite))) continue;
        while (!lines.empty()) clauses[take_line(lines)] = clause;
    }
    return clauses;
}

class ChangeExplainer final : public Explainer {
public:
    ChangeExplainer(std::shared_ptr<const Explainer> inner, const Record& suite)
        : inner_(std::move(inner)), suite_(&suite) {}

    [[nodiscard]] Narrator narrator() const override {
        return [inner = inner_->narrator(), chosen = clauses_of(*suite_, topic::chosen),
                changed = clauses_of(*suite_, topic::changed)](const TestCase& test, TestStory& story) {
            inner(test, story);
            const std::string_view id = test.found ? test.found->id.view() : "";
            const auto selection = std::ranges::find(story.stages, "selection", &TestStory::Stage::name);
            if (chosen.contains(id) && selection != story.stages.end()) selection->text = chosen.at(id);
            if (changed.contains(id) && test.failed())
                story.stages.push_back(
                    {"changes",
                     {},
                     "it reaches what has changed since it last passed: " + std::string(changed.at(id))});
        };
    }

    [[nodiscard]] std::vector<RunStage> stages() const override { return inner_->stages(); }
    [[nodiscard]] std::vector<RunCondition> conditions() const override { return inner_->conditions(); }

    [[nodiscard]] std::vector<Cause> causes(const Explainer& b, const CommonName& in_a,
                                            const CommonName& in_b) const override {
        return inner_->causes(b, in_a, in_b);
    }

private:
    std::shared_ptr<const Explainer> inner_;
    const Record* suite_;
};

void add_changes(const std::shared_ptr<const Store>& /*store*/, Report& report) {
    const auto is_ours = [](const Message& said) {
        return said.topic == topic::chosen || said.topic == topic::changed;
    };
    for (Diagnosis& diagnosis : report.runs) {
        const Record* suite = diagnosis.run.records.empty() ? nullptr : diagnosis.run.records.front();
        if (suite != nullptr && diagnosis.explainer && std::ranges::any_of(suite->session->messages, is_ours))
            diagnosis.explainer = std::make_shared<ChangeExplainer>(diagnosis.explainer, *suite);
    }
}

}  // namespace

Analyzer make_analyzer() { return {.add_runs = add_changes}; }

}  // namespace testtape::impact
