#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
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

/// Whether an application of the dialect has the option, given its extension. True if that is not known.
bool takes(const Option& option, unsigned dialect);

/// The command that asks the same in this mode.
Translation translate(const Request& request, Mode mode, unsigned dialect);

}  // namespace testtape::doctor
