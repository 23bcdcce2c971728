#include "replay/nunit/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/support/text.hpp"

namespace testtape::nunit {
namespace {

constexpr auto selection_settings = std::to_array<std::string_view>({
    "RunConfiguration.DesignMode",
    "RunConfiguration.TestCaseFilter",
    "NUnit.AssemblySelectLimit",
    "NUnit.DiscoveryMethod",
    "NUnit.ExplicitMode",
    "NUnit.PreFilter",
    "NUnit.SkipExecutionWhenNoTests",
    "NUnit.StopOnError",
    "NUnit.UseNUnitFilter",
    "NUnit.UseParentFQNForParametrizedTests",
    "NUnit.Where",
});

}  // namespace

void Settings::add(std::string_view path, std::string_view value, std::uint32_t line) {
    values.add(path, value, line);
    for (const std::string_view known : selection_settings) {
        if (known != path && equal_ignoring_case(known, path)) miscased.push_back({std::string(known), line});
    }
}

bool Settings::legacy_discovery() const { return is("NUnit.DiscoveryMethod", "Legacy"); }

ExplicitMode Settings::explicit_mode() const {
    if (is("NUnit.ExplicitMode", "Relaxed")) return ExplicitMode::relaxed;
    return is("NUnit.ExplicitMode", "None") ? ExplicitMode::none : ExplicitMode::strict;
}

std::optional<std::size_t> Settings::select_limit() const {
    const Stated* stated = values.find("NUnit.AssemblySelectLimit");
    if (stated == nullptr) return default_select_limit;
    const auto limit = parse_integer(stated->text);
    if (!limit) return std::nullopt;
    return static_cast<std::size_t>(std::max<std::int64_t>(*limit, 0));
}

Evidence Settings::evidence(std::string_view path) const {
    const Stated* stated = values.find(path);
    if (stated == nullptr) return {source.name, 1, fmt::format("{} is left at its default", path)};
    return {source.name, stated->line, fmt::format("{} is {}", path, stated->text)};
}

std::optional<bool> Settings::flag(std::string_view path) const {
    if (is(path, "true")) return true;
    if (is(path, "false")) return false;
    return std::nullopt;
}

bool Settings::is(std::string_view path, std::string_view word) const {
    const Stated* stated = values.find(path);
    return stated != nullptr && equal_ignoring_case(stated->text, word);
}

}  // namespace testtape::nunit
