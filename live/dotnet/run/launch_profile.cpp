#include "live/dotnet/run/launch_profile.hpp"

#include <fmt/format.h>

#include "engine/support/slices.hpp"
#include "live/os/system.hpp"
#include "recorder/input/json.hpp"
#include "recorder/input/lines.hpp"

namespace testtape::dotnet {
namespace {

/// `%NAME%` stays where there is no such variable.
std::string with_variables_expanded(std::string_view text) {
    std::string expanded;
    while (!text.empty()) {
        const std::size_t end = text.starts_with('%') ? text.find('%', 1) : npos;
        const auto value =
            end == npos ? std::nullopt : environment_if_set(std::string(text.substr(1, end - 1)));
        expanded += value ? *value : text.substr(0, 1);
        text.remove_prefix(value ? end + 1 : 1);
    }
    return expanded;
}

std::size_t end_of_string(std::string_view json, std::size_t quote) {
    std::size_t at = quote + 1;
    while (at < json.size() && json[at] != '"') at += json[at] == '\\' ? 2U : 1U;
    return at;
}

/// The SDK allows a comma before a closing bracket, and the library does not.
std::string without_trailing_commas(std::string text) {
    std::size_t comma = npos;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view rest = std::string_view(text).substr(at);
        if (rest.starts_with("//") || rest.starts_with("/*")) {
            at = std::min(rest[1] == '/' ? text.find('\n', at) : text.find("*/", at + 2), text.size()) +
                 (rest[1] == '*' ? 1 : 0);
        } else if (!contains(blanks, rest.substr(0, 1))) {
            if (comma != npos && contains("]}", rest.substr(0, 1))) text[comma] = ' ';
            comma = rest.front() == ',' ? at : npos;
            if (rest.front() == '"') at = end_of_string(text, at);
        }
    }
    return text;
}

LaunchProfile first_profile_in(const std::string& text) {
    if (nests_deeper_than(text, json_depth_limit)) throw Error("it is " + too_deep(json_depth_limit));
    using Json = nlohmann::ordered_json;
    const Json profiles =
        Json::parse(without_trailing_commas(text), nullptr, true, true).value("profiles", Json::object());
    for (const Json& profile : profiles) {
        if (profile.value("commandName", "") != "Project") continue;
        LaunchProfile found{with_variables_expanded(profile.value("commandLineArgs", ""))};
        const Json variables = profile.value("environmentVariables", Json::object());
        for (const auto& variable : variables.items()) {
            if (variable.value().is_string())
                found.variables[variable.key()] =
                    with_variables_expanded(variable.value().get<std::string>());
        }
        return found;
    }
    return {};
}

}  // namespace

LaunchProfile launch_profile_of(const std::filesystem::path& project, const std::filesystem::path& folder) {
    std::filesystem::path file = project.parent_path() / folder / "launchSettings.json";
    if (!std::filesystem::exists(file)) file = std::filesystem::path(project).replace_extension(".run.json");
    if (!std::filesystem::exists(file)) return {};
    try {
        return first_profile_in(text_of_file(file));
    } catch (const nlohmann::json::exception& error) {
        throw Error(fmt::format("{}: {}", file.string(), after(error.what(), "] ")));
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", file.string(), error.what()));
    }
}

}  // namespace testtape::dotnet
