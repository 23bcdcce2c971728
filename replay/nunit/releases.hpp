#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace testtape::nunit {

struct Version {
    int major = 0;
    int minor = 0;
    int patch = 0;

    /// `6.2`, `v6.2.0`, `4.5.1.0` or `6.3.0-beta.1`.
    static std::optional<Version> parse(std::string_view text);

    auto operator<=>(const Version&) const = default;
    [[nodiscard]] std::string text() const;
};

/// A way in which an adapter selects tests, and another does not.
enum class Trait : std::uint8_t {
    run_types,               ///< It translates the filter string, has the limit, and has Current discovery.
    wraps_parameterized,     ///< It accepts a parameterized fixture in a set-up fixture.
    wraps_generic,           ///< It accepts a generic fixture there.
    unescapes_brackets,      ///< `\(` in a name is a bracket.
    checks_every_filter,     ///< A translated filter goes through CheckFilter, which spares category filters.
    explicit_modes,          ///< It has ExplicitMode, and leaves explicit tests out of a mixed selection.
    skips_when_empty,        ///< It has SkipExecutionWhenNoTests.
    keeps_unmatched_filter,  ///< A filter that matches nothing does not become an empty list.
    loads_nunit_4,
    accepts_none,  ///< ExplicitMode=None is a valid value.
    partitions,
    testing_platform,   ///< It runs under Microsoft.Testing.Platform.
    needs_dot_in_name,  ///< Its release of that platform drops a result with no dot before its first bracket.
    joins_filters,      ///< Its release of that platform joins a selection, `--filter` and TestCaseFilter.
    honours_none,
    name_list_shortcut,     ///< Under that platform, a filter of full names skips the translation.
    where_reads_arguments,  ///< In `Where`, a comma ends a word, and a test's name may have arguments.
    filters_listing,        ///< Listing the tests applies the filter string.
    keeps_escaped_bars,     ///< The shortcut does not cut a name at `\|`.
    escapes_fully,          ///< Its release of the platform also escapes what follows a backslash in a name.
};

/// A released adapter.
struct Release {
    Version version;
    std::string_view engine;  ///< As the engine's first event states it.
    std::uint32_t traits = 0;

    [[nodiscard]] bool has(Trait trait) const { return ((traits >> static_cast<unsigned>(trait)) & 1U) != 0; }

    /// Under Microsoft.Testing.Platform.
    [[nodiscard]] bool loses_result_of(std::string_view full_name) const {
        return has(Trait::needs_dot_in_name) && full_name.find('(') < full_name.find('.');
    }
};

/// Oldest first.
std::span<const Release> releases();

/// The newest release that is not above `version`; null if all are.
const Release* release_at(Version version);

/// A release of the NUnit framework, and the ways in which it differs from the others.
struct Framework {
    Version version;

    /// Before, a negation asks whether any one node matches all of its operand, and Explore's copies of
    /// suites lose their properties.
    [[nodiscard]] bool negates_by_parts() const { return version >= Version{3, 13}; }
    [[nodiscard]] bool copies_properties() const { return version >= Version{3, 13}; }
    [[nodiscard]] bool asks_only_cases() const { return version >= Version{3, 13, 2}; }
    [[nodiscard]] bool makes_sets_of_classes() const { return version >= Version{3, 13, 3}; }
    [[nodiscard]] bool knows_partitions() const { return version >= Version{3, 14}; }
    [[nodiscard]] bool misreads_nesting() const { return version >= Version{4} && version < Version{4, 2}; }
    [[nodiscard]] bool preloads_generic_classes() const { return version >= Version{4, 5}; }
};

}  // namespace testtape::nunit
