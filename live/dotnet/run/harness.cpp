#include "live/dotnet/run/harness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "live/dotnet/run/hosting.hpp"
#include "recorder/dotnet/assembly.hpp"

namespace testtape::dotnet {

std::unique_ptr<Harness> make_harness(Harness::Setup setup, const Sdk& sdk) {
    const auto make = setup.launch.testing_platform ? make_application_harness : make_vstest_harness;
    return make(std::move(setup), sdk);
}

std::string framework_of(const std::filesystem::path& assembly) {
    // The list of an assembly's packages lacks NUnit's adapters before 5.0.
    if (std::filesystem::exists(assembly.parent_path() / "NUnit3.TestAdapter.dll")) return "nunit";
    const Packages packages = packages_of(assembly);
    for (const auto& kind :
         {std::pair("TUnit.Engine", "tunit"), {"MSTest.", "mstest"}, {"xunit.", "xunit"}}) {
        if (std::ranges::any_of(packages,
                                [&](const auto& package) { return package.first.starts_with(kind.first); }))
            return kind.second;
    }
    return "platform";
}

std::optional<std::string> filter_of(const Launch& launch, const std::optional<std::string>& given) {
    vstest::RunSettings settings(launch.settings_file);
    settings.apply(launch.settings);
    const auto standing = settings.get("RunConfiguration.TestCaseFilter");
    const auto& asked = given && !trim(*given).empty() ? given : launch.filter;
    if (standing && asked) return fmt::format("({})&({})", *standing, *asked);
    return standing ? standing : asked;
}

}  // namespace testtape::dotnet
