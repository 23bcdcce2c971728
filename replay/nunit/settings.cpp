#include "replay/nunit/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/support/text.hpp"
#include "replay/syntax.hpp"

namespace testtape::nunit {
namespace {

constexpr std::array flags = {setting::design_mode,     setting::freak_mode,    setting::prefilter,
                              setting::skip_when_empty, setting::stop_on_error, setting::use_nunit_filter,
                              setting::parent_names};
constexpr std::array others = {setting::filter_string, setting::select_limit,  setting::discovery_method,
                               setting::display_name,  setting::explicit_mode, setting::name_separator,
                               setting::category_type, setting::where};

}  // namespace

std::string_view known_setting(std::string_view path) {
    const auto is_it = [&](std::string_view known) { return equal_ignoring_case(known, path); };
    if (const auto* known = std::ranges::find_if(flags, is_it); known != flags.end()) return *known;
    const auto* known = std::ranges::find_if(others, is_it);
    return known != others.end() ? *known : std::string_view();
}

void Settings::add(std::string_view path, std::string_view value, std::uint32_t line) {
    values.add(path, value, line);
    if (const auto known = known_setting(path); !known.empty() && known != path)
        miscased.push_back({std::string(known), line});
}

void Settings::check_values() const {
    const auto* bad = std::ranges::find_if(
        flags, [&](std::string_view path) { return values.find(path) != nullptr && !flag(path); });
    if (bad == flags.end() && select_limit()) return;
    const std::string_view path = bad != flags.end() ? *bad : setting::select_limit;
    throw Unpredictable(
        fmt::format("a valid value for {}, and not {}: on a bad one the adapter stops loading its settings",
                    path, values.find(path)->text));
}

bool Settings::legacy_discovery() const { return is(setting::discovery_method, "Legacy"); }

ExplicitMode Settings::explicit_mode() const {
    if (is(setting::explicit_mode, "Relaxed")) return ExplicitMode::relaxed;
    return is(setting::explicit_mode, "None") ? ExplicitMode::none : ExplicitMode::strict;
}

std::optional<std::size_t> Settings::select_limit() const {
    const Stated* stated = values.find(setting::select_limit);
    if (stated == nullptr) return default_select_limit;
    const auto limit = parse_integer(stated->text);
    if (!limit) return std::nullopt;
    return static_cast<std::size_t>(std::max<std::int64_t>(*limit, 0));
}

Evidence Settings::evidence(std::string_view path) const {
    const Stated* stated = values.find(path);
    if (stated == nullptr) return {source.name, 1, fmt::format("{} is left at its default", path)};
    const Stated* other = overriding_files.find(path);
    if (other != nullptr) return {other->text, other->line, fmt::format("{} is {}", path, stated->text)};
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
