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

bool leaves_its_host(const std::filesystem::path& assembly) {
    return std::ranges::any_of(packages_of(assembly),
                               [](const auto& package) { return package.first.starts_with("xunit.v3"); });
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
