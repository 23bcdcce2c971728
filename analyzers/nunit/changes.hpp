#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "replay/nunit/model/request.hpp"

namespace testtape::nunit {

/// How a run to predict differs from the one that the files show.
struct Changes {
    const Release* adapter = nullptr;
    std::optional<Version> framework;
    std::optional<Version> test_sdk;
    std::optional<bool> testing_platform;
    std::optional<Settings> settings;  ///< In place of the run's.
    std::vector<Field> values;         ///< On top of them.
    std::optional<std::string> filter;
    std::optional<std::vector<std::string>> selected;

    [[nodiscard]] bool any() const {
        return adapter != nullptr || framework || test_sdk || testing_platform || settings ||
               !values.empty() || filter || selected;
    }

    /// Throws Error for what no adapter does.
    [[nodiscard]] Request applied_to(Request request) const;
};

// The user's words for a change. Each throws Error, saying what it takes.

Version version_named(std::string_view text);

/// A version that is not in the table behaves as the release before it.
const Release* adapter_named(std::string_view text);

/// `vstest` or `mtp`.
bool is_testing_platform(std::string_view text);

/// A filter string, which may be one that cannot be parsed, but not one beyond the limits.
std::string filter_named(std::string_view text);

/// `Section.Key=Value`.
Field setting_named(std::string_view text);

}  // namespace testtape::nunit
