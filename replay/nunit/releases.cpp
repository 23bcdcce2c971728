#include "replay/nunit/releases.hpp"

#include <fmt/format.h>

#include <array>

namespace testtape::nunit {
namespace {

constexpr auto all_releases = std::to_array<Release>({
    {{3, 17, 0}, "3.11.1.0"}, {{4, 0, 0}, "3.12.0.0"}, {{4, 1, 0}, "3.12.0.0"}, {{4, 2, 0}, "3.13.0.0"},
    {{4, 2, 1}, "3.13.2.0"},  {{4, 3, 0}, "3.15.2.0"}, {{4, 3, 1}, "3.15.2.0"}, {{4, 3, 2}, "3.15.5.0"},
    {{4, 4, 0}, "3.16.3.0"},  {{4, 4, 2}, "3.15.3.0"}, {{4, 5, 0}, "3.15.4.0"}, {{4, 6, 0}, "3.18.1.0"},
    {{5, 0, 0}, "3.18.1.0"},  {{5, 1, 0}, "3.18.1.0"}, {{5, 2, 0}, "3.18.1.0"}, {{6, 0, 0}, "3.21.0.0"},
    {{6, 0, 1}, "3.21.1.0"},  {{6, 1, 0}, "3.22.0.0"}, {{6, 2, 0}, "3.22.0.0"}, {{6, 3, 0}, "3.22.0.0"},
    {{6, 3, 1}, "3.22.0.0"},
});

}  // namespace

std::string Version::text() const { return fmt::format("{}.{}.{}", major, minor, patch); }

std::span<const Release> releases() { return all_releases; }

}  // namespace testtape::nunit
