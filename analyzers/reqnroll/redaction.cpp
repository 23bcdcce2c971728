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

std::optional<std::string> masked_messages_file(const Source& source, redaction::Masks& masks) {
    if (source.kind != kind::messages) return std::nullopt;
    return masks.file(file_name(source.name)) + ".ndjson";
}

std::optional<EventBody> redacted_payload(const Payload& whole, redaction::Masks& masks) try {
    Payload kept{.type = whole.type, .version = 1};
    for (const auto& [name, value] : whole.fields) {
        if (name == field::uri) kept.fields.push_back({name, masks.path(value)});
        if (name == field::status) {
            kept.fields.push_back({name, redaction::listed_or_other(
                                             value, "PASSED SKIPPED FAILED AMBIGUOUS UNDEFINED PENDING")});
        }
        if (redaction::is_listed(name, "line step-line seconds") && redaction::is_number(value))
            kept.fields.push_back({name, value});
    }
    if (whole.type == payload::feature) {
        kept.data = Skeleton(read_feature(whole.data, {}), masks).text();
    } else if (!whole.data.empty()) {
        masks.count(redaction::Removal::message);
        kept.data = redaction::removed;
    }
    return Opaque{std::move(kept)};
} catch (const Error&) {
    masks.count(redaction::Removal::opaque);
    return std::nullopt;
}

std::optional<EventBody> redacted_message(const EventBody& body, redaction::Masks& masks) {
    if (const auto* remark = std::get_if<Diagnostic>(&body))
        return Diagnostic{remark->severity, "unreadable", "a part of the file is not as it should be"};
    const auto* opaque = std::get_if<Opaque>(&body);
    const bool is_known =
        opaque != nullptr && masks.source().kind == kind::messages &&
        (opaque->payload.type == payload::feature || opaque->payload.type == payload::attempt);
    return is_known ? redacted_payload(opaque->payload, masks) : redaction::dropped(body, masks);
}

}  // namespace

redaction::Rules redaction_rules() {
    return {std::string(provider_id), masked_messages_file, redacted_message, ""};
}

}  // namespace testtape::reqnroll
