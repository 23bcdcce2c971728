#include "replay/reqnroll/feature.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/contracts/error.hpp"
#include "replay/reqnroll/roles.hpp"

namespace testtape::reqnroll {
namespace {

/// A project can set another language for files that state none. `en-GB` is English, and `en-lol` is not.
bool is_english(const Lines& lines) {
    const std::string_view keyword = lines.all.front().keyword();
    const std::string_view language = lines.language;
    return (keyword == "Feature" || keyword == "Business Need" || keyword == "Ability") &&
           (language.empty() || language == "en" || (language.starts_with("en-") && language.size() == 5));
}

Role english_role(const Line& line) {
    const std::string_view keyword = line.keyword();
    if (keyword == "Scenario" || keyword == "Example") return Role::scenario;
    if (keyword == "Scenario Outline" || keyword == "Scenario Template") return Role::outline;
    if (keyword == "Examples" || keyword == "Scenarios") return Role::examples;
    if (keyword == "Background") return Role::background;
    if (keyword == "Rule") return Role::rule;
    constexpr std::array<std::string_view, 6> steps = {"Given ", "When ", "Then ", "And ", "But ", "* "};
    const auto starts = [&](std::string_view step) { return line.text.starts_with(step); };
    return std::ranges::any_of(steps, starts) ? Role::step : Role::text;
}

class FeatureBuilder {
public:
    explicit FeatureBuilder(Feature& feature) : feature_(&feature) {}

    void take(const Line& line) {
        switch (line.role) {
            case Role::rule:
                leave_block();
                rule_ = line.title();
                rule_background_.reset();
                break;
            case Role::background: open_background(); break;
            case Role::scenario:
            case Role::outline: open_scenario(line); break;
            case Role::examples: open_examples(line); break;
            case Role::step:
                if (steps_ != nullptr) steps_->push_back({line.number, std::string(line.text)});
                break;
            case Role::row: examples_ != nullptr ? take_example(line) : take_argument(line); break;
            case Role::doc_string: take_argument(line); break;
            case Role::text: break;
        }
        if (scenario_ != nullptr) scenario_->last_line = line.last;
    }

private:
    void leave_block() {
        if (scenario_ != nullptr && !scenario_->outline) ++pickles_;
        scenario_ = nullptr;
        steps_ = nullptr;
        examples_ = nullptr;
    }

    void open_background() {
        leave_block();
        if (rule_) rule_background_ = feature_->rule_backgrounds.size();
        steps_ = rule_ ? &feature_->rule_backgrounds.emplace_back() : &feature_->background;
    }

    void open_scenario(const Line& line) {
        leave_block();
        scenario_ = &feature_->scenarios.emplace_back(Scenario{.line = line.number,
                                                               .first_line = line.first,
                                                               .title = std::string(line.title()),
                                                               .rule = std::string(rule_.value_or("")),
                                                               .outline = line.role == Role::outline,
                                                               .rule_background = rule_background_});
        steps_ = &scenario_->steps;
    }

    void open_examples(const Line& line) {
        if (scenario_ == nullptr) return;
        scenario_->outline = true;
        steps_ = nullptr;
        examples_ = &line;
        width_.reset();
    }

    void take_example(const Line& line) {
        std::vector<std::string> cells = cells_of(line.text);
        if (!width_) {
            if (!scenario_->rows.empty() && cells != scenario_->columns)
                throw Error(fmt::format("line {}: these columns differ from those of the examples above",
                                        line.number));
            width_ = cells.size();
            scenario_->columns = std::move(cells);
        } else if (cells.size() != width_) {
            throw Error(fmt::format("line {}: this row has {}, and its table has {}", line.number,
                                    counted(cells.size(), "cell"), counted(*width_, "column")));
        } else {
            scenario_->rows.push_back({line.number, std::move(cells), examples_->ignored, pickles_++});
        }
    }

    void take_argument(const Line& line) {
        if (steps_ == nullptr || steps_->empty()) return;
        steps_->back().argument += line.role == Role::row
                                       ? fmt::format("|{}|", fmt::join(cells_of(line.text), "|"))
                                       : replaced(line.text, R"(\"\"\")", R"(""")");
    }

    Feature* feature_;
    Scenario* scenario_ = nullptr;
    std::vector<FeatureStep>* steps_ = nullptr;
    const Line* examples_ = nullptr;
    std::optional<std::size_t> width_;
    std::optional<std::string_view> rule_;
    std::optional<std::size_t> rule_background_;
    std::size_t pickles_ = 0;
};

}  // namespace

const Row* Scenario::row_at(std::uint32_t at) const {
    const auto row = std::ranges::lower_bound(rows, at, {}, &Row::line);
    return row != rows.end() && row->line == at ? &*row : nullptr;
}

std::optional<std::size_t> Feature::scenario_in(std::uint32_t first, std::uint32_t last) const {
    const auto found = std::ranges::lower_bound(scenarios, first, {}, &Scenario::last_line);
    if (found == scenarios.end() || found->first_line > last) return std::nullopt;
    return static_cast<std::size_t>(found - scenarios.begin());
}

std::vector<const FeatureStep*> Feature::steps_of(const Scenario& scenario) const {
    std::vector<const FeatureStep*> all;
    const auto add = [&](const std::vector<FeatureStep>& steps) {
        for (const FeatureStep& step : steps) all.push_back(&step);
    };
    add(background);
    if (scenario.rule_background) add(rule_backgrounds[*scenario.rule_background]);
    add(scenario.steps);
    return all;
}

Feature read_feature(std::string_view text, const Hints& hints) {
    Lines lines = lines_of(text);
    if (lines.all.empty()) return {};
    const Line& head = lines.all.front();
    if (head.role != Role::text || head.keyword().empty())
        throw Error(
            fmt::format("line {}: a feature begins with a line such as `Feature: title`", head.number));
    Feature feature{.title = std::string(head.title())};
    const std::span<Line> body = std::span(lines.all).subspan(1);
    if (is_english(lines)) {
        for (Line& line : body) {
            if (line.role == Role::text) line.role = english_role(line);
        }
    } else {
        infer_roles(body, hints);
        feature.by_layout = hints.step_keywords.empty();
    }
    FeatureBuilder builder(feature);
    for (const Line& line : body) builder.take(line);
    return feature;
}

std::string filled_in(std::string_view text, const Scenario& scenario, const Row* row) {
    std::string filled;
    for (auto close = text.find('>'); row != nullptr && close != npos; close = text.find('>')) {
        const auto open = text.rfind('<', close);
        const auto& columns = scenario.columns;
        const auto column = open == npos
                                ? columns.end()
                                : std::ranges::find(columns, text.substr(open + 1, close - open - 1));
        filled += text.substr(0, column == columns.end() ? close + 1 : open);
        if (column != columns.end()) filled += row->cells[static_cast<std::size_t>(column - columns.begin())];
        text.remove_prefix(close + 1);
    }
    return filled += text;
}

}  // namespace testtape::reqnroll
