#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/support/text.hpp"

// A feature file as values. Start reading here; then generated.hpp, mapping.hpp and trace.hpp.

namespace testtape::reqnroll {

struct FeatureStep {
    std::uint32_t line = 0;
    std::string text;      ///< With its keyword.
    std::string argument;  ///< Its doc string, or its table as `|a|b||1|2|`.
    bool operator==(const FeatureStep&) const = default;
};

struct Row {
    std::uint32_t line = 0;
    std::vector<std::string> cells;
    bool ignored = false;    ///< Its block is tagged `@ignore`.
    std::size_t pickle = 0;  ///< Counts the feature's scenarios and rows from 0.
};

struct Scenario {
    std::uint32_t line = 0;
    std::uint32_t first_line = 0;  ///< With its tags.
    std::uint32_t last_line = 0;
    std::string title;
    std::string rule;
    bool outline = false;
    std::optional<std::size_t> rule_background;  ///< In Feature::rule_backgrounds.
    std::vector<FeatureStep> steps;
    std::vector<std::string> columns;
    std::vector<Row> rows;

    /// Null if no row stands there.
    [[nodiscard]] const Row* row_at(std::uint32_t at) const;
};

struct Feature {
    std::string title;
    bool by_layout = false;  ///< Nothing told its steps from its descriptions.
    std::vector<FeatureStep> background;
    std::vector<std::vector<FeatureStep>> rule_backgrounds;
    std::vector<Scenario> scenarios;

    /// The first scenario that has a line from `first` to `last`.
    [[nodiscard]] std::optional<std::size_t> scenario_in(std::uint32_t first, std::uint32_t last) const;

    /// In the order in which they run: the backgrounds, then its own.
    [[nodiscard]] std::vector<const FeatureStep*> steps_of(const Scenario& scenario) const;
};

/// What generated code shows of a feature's language.
struct Hints {
    std::set<std::string, std::less<>> step_keywords;  ///< With their blanks, if they have any.
    TextMap<std::uint32_t> scenario_lines;             ///< By title.
    std::set<std::string, std::less<>> rule_titles;
};

/// For UTF-8 with line feeds. Throws Error, naming the line.
Feature read_feature(std::string_view text, const Hints& hints);

/// With the row's cells in place of `<column>`.
std::string filled_in(std::string_view text, const Scenario& scenario, const Row* row);

}  // namespace testtape::reqnroll
