#pragma once

#include <filesystem>
#include <vector>

#include "recorder/dotnet/sdk.hpp"
#include "recorder/dotnet/target.hpp"

namespace testtape::dotnet {

struct TestAssembly {
    std::filesystem::path path;      ///< Where the user's own build has it, or would.
    std::filesystem::path built;     ///< Our own build of it, if there is one.
    std::filesystem::path settings;  ///< The project's RunSettingsFilePath, if it has one.
};

/// The assemblies of the test projects of a project or solution, one for each target framework, in order of
/// path. Builds them in `scratch` unless the options say not to. Throws Error, also if there is none.
std::vector<TestAssembly> test_assemblies(const std::filesystem::path& target, const DiscoverOptions& options,
                                          const Sdk& sdk, TemporaryFolder& scratch);

}  // namespace testtape::dotnet
