#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/nunit/filters/clause_matcher.hpp"
#include "replay/nunit/releases.hpp"
#include "replay/nunit/settings.hpp"
#include "replay/vstest/filter_string.hpp"

namespace testtape::nunit {

/// Everything but the tests that decides what a run does.
struct Request {
    const Release* adapter = &releases().back();
    Framework framework;
    bool testing_platform = false;  ///< Microsoft.Testing.Platform, and not VSTest.
    vstest::Dialect dialect;
    Settings settings;
    std::optional<std::string> filter;                 ///< `--filter`
    std::optional<std::vector<std::string>> selected;  ///< Full names of test cases.
    bool selected_by_platform =
        false;  ///< They are the names that discovery gave, which may be those of methods.
    Numbers numbers = Numbers::are_text;

    // A dump may show what became of a filter, and not the filter. These stand in for it.
    std::optional<std::string> initial_xml;          ///< For `Where`, or for a translated filter string.
    std::optional<std::vector<std::string>> picked;  ///< What VSTest picked with a filter string.

    /// Whether the adapter is called with test cases.
    [[nodiscard]] bool by_tests() const { return selected && !testing_platform; }

    /// Whether the adapter is given a selection, and nothing else, as a filter string.
    [[nodiscard]] bool selects_by_filter() const;

    /// An editor sets it, so a selection does unless the settings say otherwise.
    [[nodiscard]] bool design_mode() const { return settings.design_mode().value_or(selected.has_value()); }

    /// The filter string that reaches the adapter: the platform joins `--filter`, TestCaseFilter and, under
    /// Microsoft.Testing.Platform, the selection.
    [[nodiscard]] std::optional<std::string> filter_string() const;

    /// The mode in effect, which an older adapter may take for another.
    [[nodiscard]] ExplicitMode explicit_mode() const;
};

}  // namespace testtape::nunit
