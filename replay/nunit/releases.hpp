#pragma once

#include <compare>
#include <span>
#include <string>
#include <string_view>

namespace testtape::nunit {

struct Version {
    int major = 0;
    int minor = 0;
    int patch = 0;

    auto operator<=>(const Version&) const = default;  // NOLINT(modernize-use-nullptr): a fault of the check
    [[nodiscard]] std::string text() const;
};

/// A released adapter.
struct Release {
    Version version;
    std::string_view engine;  ///< As the engine's first event states it.
};

/// Oldest first.
std::span<const Release> releases();

}  // namespace testtape::nunit
