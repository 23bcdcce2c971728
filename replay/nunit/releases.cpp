#include "replay/nunit/releases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/support/text.hpp"

namespace testtape::nunit {
namespace {

using enum Trait;

template <class... Traits>
constexpr std::uint32_t changes(Traits... traits) {
    return ((1U << static_cast<unsigned>(traits)) | ...);
}

/// Each row names the traits that a release gains or loses against the row above.
constexpr auto all_releases = [] {
    auto rows = std::to_array<Release>({
        {{3, 17, 0}, "3.11.1.0"},
        {{4, 0, 0}, "3.12.0.0", changes(run_types)},
        {{4, 1, 0}, "3.12.0.0", changes(wraps_parameterized)},
        {{4, 2, 0},
         "3.13.0.0",
         changes(wraps_generic, unescapes_brackets, checks_every_filter, explicit_modes, skips_when_empty)},
        {{4, 2, 1}, "3.13.2.0", changes(keeps_unmatched_filter)},
        {{4, 3, 0}, "3.15.2.0"},
        {{4, 3, 1}, "3.15.2.0"},
        {{4, 3, 2}, "3.15.5.0", changes(loads_nunit_4)},
        {{4, 4, 0}, "3.16.3.0", changes(loads_nunit_4)},
        {{4, 4, 1}, "3.15.3.0"},
        {{4, 4, 2}, "3.15.3.0"},
        {{4, 5, 0}, "3.15.4.0", changes(loads_nunit_4, accepts_none)},
        {{4, 6, 0}, "3.18.1.0", changes(partitions)},
        {{5, 0, 0}, "3.18.1.0", changes(testing_platform, needs_dot_in_name)},
        {{5, 1, 0}, "3.18.1.0", changes(joins_filters)},
        {{5, 2, 0}, "3.18.1.0", changes(honours_none)},
        {{6, 0, 0}, "3.21.0.0", changes(name_list_shortcut, where_reads_arguments)},
        {{6, 0, 1}, "3.21.1.0"},
        {{6, 1, 0}, "3.22.0.0"},
        {{6, 2, 0}, "3.22.0.0", changes(filters_listing, needs_dot_in_name)},
        {{6, 3, 0}, "3.22.0.0", changes(keeps_escaped_bars, escapes_fully)},
        {{6, 3, 1}, "3.22.0.0"},
    });
    for (std::size_t i = 1; i < rows.size(); ++i) rows[i].traits ^= rows[i - 1].traits;
    return rows;
}();

}  // namespace

std::optional<Version> Version::parse(std::string_view text) {
    if (text.starts_with('v') || text.starts_with('V')) text.remove_prefix(1);
    text = text.substr(0, text.find_first_of("-+"));
    std::array<int, 4> parts{};
    for (int& part : parts) {
        const auto dot = text.find('.');
        const auto number = parse_integer(text.substr(0, dot));
        if (!number || *number > 99'999) return std::nullopt;
        part = static_cast<int>(*number);
        if (dot == std::string_view::npos) return Version{parts[0], parts[1], parts[2]};
        text.remove_prefix(dot + 1);
    }
    return std::nullopt;
}

std::string Version::text() const { return fmt::format("{}.{}.{}", major, minor, patch); }

std::span<const Release> releases() { return all_releases; }

const Release* release_at(Version version) {
    const auto* above = std::ranges::upper_bound(all_releases, version, {}, &Release::version);
    return above != all_releases.begin() ? above - 1 : nullptr;
}

}  // namespace testtape::nunit
