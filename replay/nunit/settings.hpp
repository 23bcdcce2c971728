#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "replay/nunit/trace.hpp"

namespace testtape::nunit {

enum class ExplicitMode : std::uint8_t { strict, relaxed, none };

inline constexpr std::size_t default_select_limit = 2000;

/// A runsettings file, read as the adapter reads it. The command line can override any of it, so a value here
/// explains what a dump shows, and never overrules it.
struct Settings {
    Source source;
    Statements values;  ///< By path, as in `NUnit.Where`.
    /// Settings that the adapter passes over because their letter case is wrong, by their right paths.
    std::vector<Stated> miscased;

    void add(std::string_view path, std::string_view value, std::uint32_t line);

    [[nodiscard]] const Stated* where() const { return values.find("NUnit.Where"); }
    [[nodiscard]] const Stated* filter_string() const {
        return values.find("RunConfiguration.TestCaseFilter");
    }
    [[nodiscard]] std::optional<bool> design_mode() const { return flag("RunConfiguration.DesignMode"); }
    [[nodiscard]] bool stop_on_error() const { return flag("NUnit.StopOnError").value_or(false); }
    [[nodiscard]] bool legacy_discovery() const;
    [[nodiscard]] ExplicitMode explicit_mode() const;

    /// Nothing if the file's value is no number.
    [[nodiscard]] std::optional<std::size_t> select_limit() const;

    /// The line of a setting, or a word that the file leaves it at its default.
    [[nodiscard]] Evidence evidence(std::string_view path) const;

private:
    [[nodiscard]] std::optional<bool> flag(std::string_view path) const;
    [[nodiscard]] bool is(std::string_view path, std::string_view word) const;
};

}  // namespace testtape::nunit
