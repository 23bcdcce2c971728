#include "analyzers/reqnroll/redaction.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "analyzers/redaction/vocabulary.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "replay/reqnroll/feature.hpp"
#include "schemas/reqnroll.hpp"

namespace testtape::reqnroll {
namespace {

/// Writes a feature anew with only its titles and examples, each on its old line, and a mark for each step.
class Skeleton {
public:
    Skeleton(const Feature& feature, redaction::Masks& masks) : masks_(&masks) {
        lines_[1] = "Feature: " + masks.name(feature.title);
        add_background(feature.background);
        std::string_view rule;
        for (const Scenario& scenario : feature.scenarios) {
            if (std::exchange(rule, scenario.rule) != scenario.rule) add_rule(feature, scenario);
            lines_[scenario.line] = "Scenario: " + masks.name(scenario.title);
            add_steps(scenario.steps);
            add_examples(scenario);
        }
    }

    [[nodiscard]] std::string text() const {
        std::string text;
        std::uint32_t last = 1;
        for (const auto& [number, line] : lines_)
            text.append(number - std::min(number, std::exchange(last, number)), '\n').append(line);
        return text + '\n';
    }

private:
    void add_rule(const Feature& feature, const Scenario& first) {
        std::uint32_t line = first.line - 1;
        if (first.rule_background) {
            const std::vector<FeatureStep>& steps = feature.rule_backgrounds[*first.rule_background];
            add_background(steps);
            if (!steps.empty()) line = steps.front().line - 2;
        }
        lines_[line] = "Rule: " + masks_->name(first.rule);
    }

    void add_background(const std::vector<FeatureStep>& steps) {
        if (!steps.empty()) lines_[steps.front().line - 1] = "Background:";
        add_steps(steps);
    }

    void add_steps(const std::vector<FeatureStep>& steps) {
        for (const FeatureStep& step : steps) lines_[step.line] = "* " + std::string(redaction::removed);
    }

    void add_examples(const Scenario& scenario) {
        if (scenario.rows.empty()) return;
        lines_[scenario.rows.front().line - 2] = "Examples:";
        lines_[scenario.rows.front().line - 1] = row_of(scenario.columns);
        for (const Row& row : scenario.rows) lines_[row.line] = row_of(row.cells);
    }

    [[nodiscard]] std::string row_of(const std::vector<std::string>& cells) const {
        std::string row = "|";
        for (const std::string& cell : cells)
            row +=
                replaced(replaced(replaced(masks_->name(cell), "\\", "\\\\"), "|", "\\|"), "\n", "\\n") + "|";
        return row;
    }

    redaction::Masks* masks_;
    std::map<std::uint32_t, std::string> lines_;
};

std::optional<EventBody> redacted_message(const EventBody& body, const redaction::Rules& rules,
                                          redaction::Masks& masks) try {
    auto kept = redaction::by_keys(body, rules, masks);
    const auto* whole = std::get_if<Opaque>(&body);
    if (!kept || whole == nullptr || whole->payload.type != payload::feature) return kept;
    if (masks.source().kind != kind::messages) return std::nullopt;
    std::get<Opaque>(*kept).payload.data = Skeleton(read_feature(whole->payload.data, {}), masks).text();
    return kept;
} catch (const Error&) {
    return std::nullopt;
}

}  // namespace

redaction::Rules redaction_rules() { return {std::string(provider_id), redacted_message}; }

}  // namespace testtape::reqnroll
