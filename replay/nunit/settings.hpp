#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/contracts/recording.hpp"
#include "engine/store/statements.hpp"

namespace testtape::nunit {

enum class ExplicitMode : std::uint8_t { strict, relaxed, none };

inline constexpr std::size_t default_select_limit = 2000;

/// The settings that bear on which tests run.
namespace setting {
inline constexpr std::string_view design_mode = "RunConfiguration.DesignMode";
inline constexpr std::string_view filter_string = "RunConfiguration.TestCaseFilter";
inline constexpr std::string_view select_limit = "NUnit.AssemblySelectLimit";
inline constexpr std::string_view discovery_method = "NUnit.DiscoveryMethod";
inline constexpr std::string_view display_name = "NUnit.DisplayName";
inline constexpr std::string_view explicit_mode = "NUnit.ExplicitMode";
inline constexpr std::string_view freak_mode = "NUnit.FreakMode";
inline constexpr std::string_view name_separator = "NUnit.FullnameSeparator";
inline constexpr std::string_view prefilter = "NUnit.PreFilter";
inline constexpr std::string_view skip_when_empty = "NUnit.SkipExecutionWhenNoTests";
inline constexpr std::string_view stop_on_error = "NUnit.StopOnError";
inline constexpr std::string_view use_nunit_filter = "NUnit.UseNUnitFilter";
inline constexpr std::string_view parent_names = "NUnit.UseParentFQNForParametrizedTests";
inline constexpr std::string_view category_type = "NUnit.VsTestCategoryType";
inline constexpr std::string_view where = "NUnit.Where";
}  // namespace setting

/// The right spelling of a setting of those above, whatever the letter case; empty for any other.
std::string_view known_setting(std::string_view path);

/// A runsettings file, read as the adapter reads it. The command line can override any of it, so a value here
/// explains what a dump shows, and never overrules it.
struct Settings {
    Source source;
    Statements values;            ///< By path, as in `NUnit.Where`.
    Statements overriding_files;  ///< By path: where a value is from, if not from `source`.
    /// Settings that the adapter passes over because their letter case is wrong, by their right paths.
    std::vector<Stated> miscased;

    void add(std::string_view path, std::string_view value, std::uint32_t line);

    /// Whether a setting has this value, in any letter case.
    [[nodiscard]] bool is(std::string_view path, std::string_view word) const;
    [[nodiscard]] bool is_on(std::string_view path) const { return is(path, "true"); }

    /// Throws Unpredictable for a flag or a number that the adapter cannot parse. It then stops loading its
    /// settings halfway.
    void check_values() const;

    [[nodiscard]] const Stated* where() const { return values.find(setting::where); }
    [[nodiscard]] const Stated* filter_string() const { return values.find(setting::filter_string); }
    [[nodiscard]] std::optional<bool> design_mode() const { return flag(setting::design_mode); }
    [[nodiscard]] bool stop_on_error() const { return is_on(setting::stop_on_error); }
    [[nodiscard]] bool legacy_discovery() const;
    [[nodiscard]] ExplicitMode explicit_mode() const;

    /// Nothing if the file's value is no number.
    [[nodiscard]] std::optional<std::size_t> select_limit() const;

    /// The line of a setting, or a word that the file leaves it at its default.
    [[nodiscard]] Evidence evidence(std::string_view path) const;

private:
    [[nodiscard]] std::optional<bool> flag(std::string_view path) const;
};

}  // namespace testtape::nunit
