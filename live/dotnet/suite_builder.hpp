#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "live/dotnet/sdk.hpp"

namespace testtape::dotnet {

/// An NUnit test assembly, for the SDK's own target framework.
struct Suite {
    std::string name = "Suite.Tests";            ///< Of the assembly, without .dll.
    std::vector<std::filesystem::path> sources;  ///< C# files.
    std::string framework;                       ///< A version of the package NUnit.
    std::string adapter;  ///< A version of the package NUnit3TestAdapter, or the path of a .nupkg.
};

class SuiteBuilder {
public:
    /// Both must outlive the builder.
    SuiteBuilder(const Sdk& sdk, TemporaryFolder& scratch) : sdk_(&sdk), scratch_(&scratch) {}

    /// Gives the assembly, which is the same for the same versions and contents. Throws Error.
    std::filesystem::path build(const Suite& suite);

private:
    struct Adapter {
        std::string version;
        std::filesystem::path packages;  ///< A package folder of ours that has it; empty for one from NuGet.
    };

    Adapter install(const std::filesystem::path& package);
    const std::filesystem::path& user_packages();
    std::string project_for(const Suite& suite, const Adapter& adapter);
    std::filesystem::path new_folder();

    const Sdk* sdk_;
    TemporaryFolder* scratch_;
    int folders_ = 0;
    std::filesystem::path user_packages_;
    std::map<std::string, Adapter> adapters_;                               ///< By the package's bytes.
    std::map<std::vector<std::string>, std::filesystem::path> assemblies_;  ///< By the texts of the files.
};

}  // namespace testtape::dotnet
