#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "analyzers/dotnet/doctor/request.hpp"

namespace testtape::doctor {

/// What runs the tests of a project.
enum class Mode : std::uint8_t {
    vstest,
    bridge,    ///< Its own application, which the VSTest mode of `dotnet test` starts.
    platform,  ///< The same, from the mode that global.json picks.
    direct,    ///< The same, by itself or from `dotnet run`.
};

struct Translation {
    Request request;
    std::set<std::string_view> packages;  ///< The extensions that its options need.
    std::vector<std::string> remarks;     ///< What it leaves out or assumes.
    std::vector<Option> dropped;
    bool lost_filter = false;  ///< It would run other tests.
};

/// VSTest's loggers and collectors that come in packages.
inline constexpr auto extension_packages = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"junit", "JunitXml.TestLogger"},
    {"nunit", "NunitXml.TestLogger"},
    {"xunit", "XunitXml.TestLogger"},
    {"GitHubActions", "GitHubActionsTestLogger"},
    {"XPlat Code Coverage", "coverlet.collector"},
});

/// Empty if it is none of those.
std::string_view package_of_extension(std::string_view name);

/// Whether an application of the dialect has the option, given its extension. True if that is not known.
bool takes(const Option& option, unsigned dialect);

/// The command that asks the same in this mode.
Translation translate(const Request& request, Mode mode, unsigned dialect);

}  // namespace testtape::doctor
