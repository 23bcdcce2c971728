#include "live/dotnet/suite_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <pugixml.hpp>

#include "engine/support/text.hpp"
#include "live/excerpt.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "recorder/input/archive.hpp"
#include "recorder/input/cursor.hpp"
#include "schemas/vstest.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::minutes build_limit{10};

constexpr std::string_view suite_project = R"xml(<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net$(NETCoreAppMaximumVersion)</TargetFramework>
    <AssemblyName>{name}</AssemblyName>
    <OutDir>bin/</OutDir>
    <UseAppHost>false</UseAppHost>
    <NuGetAudit>false</NuGetAudit>
    <RunAnalyzers>false</RunAnalyzers>
    <SatelliteResourceLanguages>en</SatelliteResourceLanguages>
    {package_folders}
  </PropertyGroup>
  <ItemGroup>
    <PackageReference Include="Microsoft.NET.Test.Sdk" Version="18.7.0" />
    <PackageReference Include="NUnit" Version="[{framework}]" />
    <PackageReference Include="NUnit3TestAdapter" Version="[{adapter}]" />
  </ItemGroup>
</Project>
)xml";

/// Unpacks one package, without those that it depends on.
constexpr std::string_view install_project = R"xml(<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net$(NETCoreAppMaximumVersion)</TargetFramework>
    <DisableImplicitFrameworkReferences>true</DisableImplicitFrameworkReferences>
    <NuGetAudit>false</NuGetAudit>
    <RestoreConfigFile>$(MSBuildThisFileDirectory)local.config</RestoreConfigFile>
    <RestorePackagesPath>$(MSBuildThisFileDirectory)packages</RestorePackagesPath>
  </PropertyGroup>
  <ItemGroup><PackageDownload Include="NUnit3TestAdapter" Version="[{}]" /></ItemGroup>
</Project>
)xml";

constexpr std::string_view local_config =
    R"(<configuration><packageSources><clear /><add key="local" value="feed" /></packageSources></configuration>)";

/// Such a word is safe in XML, in MSBuild and as a file's name.
bool is_plain(std::string_view word) {
    const auto fits = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_' || c == '+';
    };
    return !word.empty() && word.front() != '.' && std::ranges::all_of(word, fits);
}

std::string checked_version(const std::string& version, std::string_view package) {
    if (is_plain(version) && std::isdigit(static_cast<unsigned char>(version.front())) != 0) return version;
    throw Error(fmt::format("'{}' is no version of {}. Write it as in 4.6.0", version, package));
}

std::string adapter_version_in(const fs::path& package, std::string_view bytes) {
    pugi::xml_document manifest;
    try {
        MemoryStream stream(bytes);
        read_archive(stream, [&](std::string_view path, ByteStream& file) {
            if (!path.ends_with(".nuspec") || contains(path, "/")) return;
            Cursor cursor(file);
            const std::string_view text = cursor.rest();
            manifest.load_buffer(text.data(), text.size());
        });
    } catch (const Error& error) {
        throw Error(fmt::format("{}: it is no NuGet package: {}", package.string(), error.what()));
    }
    const pugi::xml_node metadata = manifest.document_element().child("metadata");
    if (!equal_ignoring_case(trim(metadata.child_value("id")), vstest::adapter_package)) {
        throw Error(fmt::format("{}: it is not the package {}", package.string(), vstest::adapter_package));
    }
    const std::string version(trim(metadata.child_value("version")));
    return checked_version(version, vstest::adapter_package);
}

}  // namespace

fs::path SuiteBuilder::build(const Suite& suite) {
    if (!is_plain(suite.name)) {
        throw Error(fmt::format("'{}' cannot name a suite. Use letters, digits and dots", suite.name));
    }
    const Adapter adapter =
        suite.adapter.ends_with(".nupkg") ? install(suite.adapter) : Adapter{suite.adapter};
    std::vector<std::string> texts;
    texts.reserve(suite.sources.size() + 1);
    for (const fs::path& source : suite.sources) texts.push_back(contents_of(source));
    texts.push_back(project_for(suite, adapter));
    if (const auto built = assemblies_.find(texts); built != assemblies_.end()) return built->second;

    const fs::path folder = new_folder();
    for (std::size_t i = 0; i < suite.sources.size(); ++i) {
        scratch_->write(folder / std::to_string(i) / suite.sources[i].filename().replace_extension(".cs"),
                        texts[i]);
    }
    const fs::path project = scratch_->write(folder / "suite.csproj", texts.back());
    try {
        run_build(sdk_->msbuild(project, {"-restore"}),
                  fmt::format("{} with NUnit {} and adapter {}", suite.name, suite.framework, suite.adapter),
                  build_limit);
    } catch (const Interrupted&) {
        throw;
    } catch (const Error& error) {
        std::string message = error.what();
        for (std::size_t i = 0; i < suite.sources.size(); ++i) {
            const fs::path copy = folder / std::to_string(i) / suite.sources[i].filename();
            message = replaced(message, copy.string(), suite.sources[i].string());
        }
        throw Error(replaced(message, project.string() + " : ", ""));
    }
    return assemblies_[std::move(texts)] = folder / "bin" / (suite.name + ".dll");
}

std::string SuiteBuilder::project_for(const Suite& suite, const Adapter& adapter) {
    // A restore looks in its package folder first, and only reads a fallback folder.
    std::string folders;
    if (!adapter.packages.empty()) {
        folders = fmt::format("<RestorePackagesPath>{}</RestorePackagesPath>",
                              msbuild_literal(adapter.packages.string()));
        if (fs::is_directory(user_packages())) {
            folders += fmt::format(
                "<RestoreAdditionalProjectFallbackFolders>{}</RestoreAdditionalProjectFallbackFolders>",
                msbuild_literal(user_packages().string()));
        }
    }
    return fmt::format(suite_project, fmt::arg("name", suite.name), fmt::arg("package_folders", folders),
                       fmt::arg("framework", checked_version(suite.framework, vstest::framework_package)),
                       fmt::arg("adapter", checked_version(adapter.version, vstest::adapter_package)));
}

SuiteBuilder::Adapter SuiteBuilder::install(const fs::path& package) {
    std::string bytes = contents_of(package);
    if (const auto known = adapters_.find(bytes); known != adapters_.end()) return known->second;

    const std::string version = adapter_version_in(package, bytes);
    const fs::path folder = new_folder();
    scratch_->write(folder / "feed" / fmt::format("{}.{}.nupkg", vstest::adapter_package, version), bytes);
    scratch_->write(folder / "local.config", local_config);
    const fs::path project =
        scratch_->write(folder / "install.csproj", fmt::format(install_project, version));
    run_build(sdk_->msbuild(project, {"-target:Restore"}), package.string(), build_limit);
    return adapters_[std::move(bytes)] = {version, folder / "packages"};
}

const fs::path& SuiteBuilder::user_packages() {
    if (!user_packages_.empty()) return user_packages_;
    constexpr std::string_view label = "global-packages: ";
    const CommandLine query =
        sdk_->command({"nuget", "locals", "global-packages", "--list"}, scratch_->path());
    for (const std::string& line : lines_of(run_to_end(query, build_limit).output)) {
        if (const std::size_t at = line.find(label); at != std::string::npos) {
            user_packages_ = line.substr(at + label.size());
        }
    }
    return user_packages_;
}

fs::path SuiteBuilder::new_folder() { return isolated_folder(*scratch_, std::to_string(++folders_)); }

}  // namespace testtape::dotnet
