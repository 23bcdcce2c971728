#include "analyzers/nunit/changes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "replay/nunit/filters/where.hpp"
#include "replay/vstest/filter_string.hpp"

namespace testtape::nunit {
namespace {

void refuse_if_too_large(const auto& parse) try { parse(); } catch (const FilterTooLarge& error) {
    throw Error(error.refusal);
} catch (const SyntaxError&) {  // NOLINT(bugprone-empty-catch): the model says what comes of it
}

}  // namespace

Request Changes::applied_to(Request request) const {
    if (filter || selected) {
        // DesignMode goes with the kind of request, unless a file states it.
        const Stated* design_mode = request.settings.values.find(setting::design_mode);
        if (design_mode != nullptr && design_mode->line == 0)
            request.settings.values.set(setting::design_mode, "");
        request.filter = filter;
        request.selected = selected;
        request.selected_by_platform = false;
        request.picked.reset();
        request.initial_xml.reset();
    }
    if (adapter != nullptr) request.adapter = adapter;
    if (framework && *framework < Version{3}) throw Error("this adapter is for NUnit 3 and later");
    if (framework) request.framework = {*framework};
    if (test_sdk) request.dialect = {*test_sdk < Version{18, 8}, *test_sdk >= Version{18, 8}};
    if (testing_platform) request.testing_platform = *testing_platform;
    if (settings) request.settings = *settings;
    for (const auto& [path, value] : values) {
        request.settings.values.set(path, value);
        if (path == setting::where) request.initial_xml.reset();
    }
    if (request.testing_platform && !request.adapter->has(Trait::testing_platform)) {
        throw Error(
            fmt::format("adapter {} does not run under Microsoft.Testing.Platform, which came with 5.0",
                        request.adapter->version.text()));
    }
    return request;
}

Version version_named(std::string_view text) {
    const auto version = Version::parse(trim(text));
    if (!version) throw Error(fmt::format("{} is no version. Write it as in 4.2.1", text));
    return *version;
}

const Release* adapter_named(std::string_view text) {
    const Release* release = release_at(version_named(text));
    if (release == nullptr)
        throw Error(fmt::format("adapter {} is not modelled. The oldest that is, is {}", text,
                                releases().front().version.text()));
    return release;
}

bool is_testing_platform(std::string_view text) {
    if (!equal_ignoring_case(text, "mtp") && !equal_ignoring_case(text, "vstest"))
        throw Error(fmt::format("the platform is vstest or mtp, and not {}", text));
    return equal_ignoring_case(text, "mtp");
}

std::string filter_named(std::string_view text) {
    refuse_if_too_large([&] { return vstest::FilterString(text, {false, true}); });
    return std::string(text);
}

Field setting_named(std::string_view text) {
    const auto equals = text.find('=');
    const std::string_view path = trim(text.substr(0, equals));
    if (equals == std::string_view::npos || !contains(path, ".")) {
        throw Error(
            fmt::format("{} is no setting. Write Section.Key=Value, as in NUnit.ExplicitMode=None", text));
    }
    if (const auto known = known_setting(path); !known.empty() && known != path) {
        throw Error(
            fmt::format("{} would have no effect, because letter case counts: it is {}", path, known));
    }
    const std::string_view value = trim(text.substr(equals + 1));
    if (path == setting::where) refuse_if_too_large([&] { return parse_where(value, releases().back()); });
    return {std::string(path), path == setting::filter_string ? filter_named(value) : std::string(value)};
}

}  // namespace testtape::nunit
