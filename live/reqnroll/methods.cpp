#include "live/reqnroll/methods.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "analyzers/reports/json_values.hpp"
#include "engine/support/escapes.hpp"
#include "live/reqnroll/resolver.hpp"
#include "recorder/reqnroll/project.hpp"

namespace testtape {
namespace {

/// Empty for a URI that is not of a file on this machine.
std::string path_in_uri(std::string_view uri) {
    constexpr std::array<std::string_view, 3> starts = {"file:///", "file://localhost/", "file:/"};
    const auto* start = std::ranges::find_if(
        starts, [&](std::string_view each) { return equal_ignoring_case(uri.substr(0, each.size()), each); });
    if (start == starts.end() || uri.substr(start->size()).starts_with('/')) return {};
    uri.remove_prefix(start->size() - 1);
    std::string path = percent_decoded(uri);
    if (std::filesystem::path(path.substr(1)).has_root_name()) path.erase(0, 1);  // file:///c%3A/shop
    return path.find('\0') == npos ? path : "";
}

const Json& value_at(const Json& parameters, const char* pointer, bool (Json::*is_kind)() const noexcept,
                     std::string_view kind) {
    const Json::json_pointer place(pointer);
    if (!parameters.contains(place) || !(parameters.at(place).*is_kind)())
        throw BadParameters(fmt::format("{} must be {}", replaced(pointer + 1, "/", "."), kind));
    return parameters.at(place);
}

/// The protocol counts from 0.
std::uint32_t line_at(const Json& parameters, const char* pointer) {
    const auto line = value_at(parameters, pointer, &Json::is_number_unsigned, "a whole number from 0")
                          .get<std::uint64_t>();
    return static_cast<std::uint32_t>(
               std::min<std::uint64_t>(line, std::numeric_limits<std::int32_t>::max())) +
           1;
}

Json of_target(const reqnroll::Target& target, const reqnroll::Scenario& scenario, const std::string& type) {
    Json arguments;
    for (std::size_t i = 0; target.attribute && i < scenario.columns.size(); ++i)
        arguments[scenario.columns[i]] = scenario.rows[*target.row].cells[i];
    return {{"declaringTypeFullName", type},
            {"methodName", target.method},
            {"isParameterized", target.parameterized},
            {"rowArguments", std::move(arguments)},
            {"rowIndex", or_null(target.attribute)}};
}

Json resolve_targets(Resolver& resolver, const Json& parameters) {
    const std::filesystem::path file = path_in_uri(
        value_at(parameters, "/textDocument/uri", &Json::is_string, "a string").get<std::string>());
    const std::uint32_t first = line_at(parameters, "/range/start/line");
    std::uint32_t last = line_at(parameters, "/range/end/line");
    if (last < first) throw BadParameters("the range ends before it starts");
    // The end is not part of the range, so a whole line ends at the start of the next.
    if (last > first && parameters.at("range").at("end").value("character", Json()) == 0) --last;

    std::error_code ignored;
    if (!reqnroll::is_feature_file(file) || !std::filesystem::is_regular_file(file, ignored))
        return Json::array();
    const auto mapping = resolver.mapping_of(file);
    const auto scenario = mapping->feature().scenario_in(first, last);
    if (!scenario) return Json::array();
    return array_of(mapping->targets_in(*scenario, first, last), [&](const reqnroll::Target& target) {
        return of_target(target, mapping->feature().scenarios[*scenario], mapping->generated()->type);
    });
}

}  // namespace

void add_reqnroll_methods(Methods& methods) {
    const auto resolver = std::make_shared<Resolver>();
    methods["reqnroll/resolveTestTargets"].serve = [resolver](const Call& call) {
        return Json{{"targets", resolve_targets(*resolver, call.parameters)}};
    };
    methods["reqnroll/refresh"].serve = [resolver](const Call& /*call*/) {
        resolver->forget();
        return Json();
    };
}

}  // namespace testtape
