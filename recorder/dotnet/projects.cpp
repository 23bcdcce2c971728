#include "recorder/dotnet/projects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/support/text.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "recorder/process/excerpt.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

// These two files are imported into every project of the build. The SDK's --artifacts-path would not do: a
// project's own OutputPath overrides it, projects of one name collide in it, and it hides the usual path.

/// Comes before the project's body, which is as late as the files of a restore can be moved.
constexpr std::string_view early_import = R"xml(<Project>
  <PropertyGroup>
    <TesttapeEarly>$(MSBuildThisFileDirectory)$([MSBuild]::StableStringHash($(MSBuildProjectFullPath)))/</TesttapeEarly>
    <MSBuildProjectExtensionsPath Condition="'$(TesttapeBuild)' == 'true'">$(TesttapeEarly)obj/</MSBuildProjectExtensionsPath>
  </PropertyGroup>
</Project>
)xml";

/// Comes after the project and the SDK have chosen the output folders, and before anything uses them.
constexpr std::string_view late_import = R"xml(<Project InitialTargets="TesttapeCheck">
  <Target Name="TesttapeCheck" Condition="'$(TesttapeBuild)' == 'true' and '$(TesttapeEarly)' == '' and '$(UsingMicrosoftNETSdk)' == 'true'">
    <Error Text="This SDK cannot build outside the project's folder. Build it yourself, and add --no-build" />
  </Target>

  <PropertyGroup>
    <TesttapeId>$([MSBuild]::StableStringHash($(MSBuildProjectFullPath)))</TesttapeId>
    <TesttapeOutput>$(MSBuildThisFileDirectory)$(TesttapeId)/</TesttapeOutput>
  </PropertyGroup>
  <PropertyGroup Condition="'$(TesttapeBuild)' == 'true'">
    <TesttapeUsualFolder>$(OutDir)</TesttapeUsualFolder>
    <TesttapeUsualFolder Condition="'$(TesttapeUsualFolder)' == ''">$(OutputPath)</TesttapeUsualFolder>
    <DefaultItemExcludes Condition="'$(BaseIntermediateOutputPath)' != ''">$(DefaultItemExcludes);$(BaseIntermediateOutputPath)/**</DefaultItemExcludes>
    <DefaultItemExcludes Condition="'$(IntermediateOutputPath)' != ''">$(DefaultItemExcludes);$(IntermediateOutputPath)/**</DefaultItemExcludes>
    <DefaultItemExcludes Condition="'$(OutputPath)' != ''">$(DefaultItemExcludes);$(OutputPath)/**</DefaultItemExcludes>
    <TesttapeVariant>$(Platform)-$(Configuration)-$(TargetFramework)-$(RuntimeIdentifier)</TesttapeVariant>
    <BaseIntermediateOutputPath>$(TesttapeOutput)obj/</BaseIntermediateOutputPath>
    <IntermediateOutputPath>$(TesttapeOutput)obj/$(TesttapeVariant)/</IntermediateOutputPath>
    <OutputPath>$(TesttapeOutput)bin/$(TesttapeVariant)/</OutputPath>
    <OutDir>$(OutputPath)</OutDir>
    <DocumentationFile Condition="'$(DocumentationFile)' != ''">$(IntermediateOutputPath)$(AssemblyName).xml</DocumentationFile>
    <GeneratePackageOnBuild>false</GeneratePackageOnBuild>
    <RestoreLockedMode Condition="Exists('$(MSBuildProjectDirectory)/packages.lock.json')">true</RestoreLockedMode>
    <RestorePackagesWithLockFile Condition="!Exists('$(MSBuildProjectDirectory)/packages.lock.json') and '$(NuGetLockFilePath)' == ''">false</RestorePackagesWithLockFile>
  </PropertyGroup>

  <Target Name="Testtape" DependsOnTargets="TesttapeEachFramework;TesttapeChoose;TesttapeCompile;TesttapeDescribe" />

  <Target Name="TesttapeEachFramework" Condition="'$(IsCrossTargetingBuild)' == 'true'">
    <ItemGroup><TesttapeEach Include="$(TargetFrameworks)" /></ItemGroup>
    <MSBuild Projects="$(MSBuildProjectFullPath)" Targets="Testtape" Properties="TargetFramework=%(TesttapeEach.Identity)" />
  </Target>

  <!-- Packages set these properties, so before a restore only the references tell. -->
  <Target Name="TesttapeChoose" Condition="'$(IsCrossTargetingBuild)' != 'true'">
    <PropertyGroup>
      <TesttapeTests Condition="'$(IsTestProject)' == 'true' or '$(IsTestingPlatformApplication)' == 'true'">true</TesttapeTests>
      <TesttapeTests Condition="'$(IsTestProject)' == '' and '@(PackageReference->WithMetadataValue('Identity', 'Microsoft.NET.Test.Sdk'))' != ''">true</TesttapeTests>
      <TesttapeChosen Condition="'$(TesttapeFramework)' == '' or '$(TesttapeFramework)' == '$(TargetFramework)'">$(TesttapeTests)</TesttapeChosen>
    </PropertyGroup>
  </Target>

  <Target Name="TesttapeCompile" Condition="'$(TesttapeChosen)' == 'true' and '$(TesttapeCompiles)' == 'true'" DependsOnTargets="Build" />

  <Target Name="TesttapeDescribe" Condition="'$(TesttapeTests)' == 'true'">
    <ItemGroup>
      <TesttapeLine Include="chosen=$(TesttapeChosen)" />
      <TesttapeLine Include="framework=$(TargetFramework)" />
      <TesttapeLine Include="project=$([MSBuild]::Escape($(MSBuildProjectDirectory)))" />
      <TesttapeLine Include="assembly=$([MSBuild]::Escape($(TargetPath)))" />
      <TesttapeLine Include="usual=$([MSBuild]::Escape($(TesttapeUsualFolder)))" />
      <TesttapeLine Include="settings=$([MSBuild]::Escape($(RunSettingsFilePath)))" />
    </ItemGroup>
    <WriteLinesToFile File="$(MSBuildThisFileDirectory)found/$(TesttapeId)-$(TargetFramework)" Lines="@(TesttapeLine)" Overwrite="true" />
  </Target>
</Project>
)xml";

/// What TesttapeDescribe wrote about one target framework of a test project.
class Description {
public:
    explicit Description(const fs::path& file) {
        for (const std::string& line : lines_of(contents_of(file))) {
            const std::size_t equals = line.find('=');
            values_[line.substr(0, equals)] = line.substr(equals + 1);
        }
    }

    [[nodiscard]] std::string text(std::string_view name) const {
        const auto found = values_.find(name);
        return found == values_.end() ? "" : found->second;
    }

    /// MSBuild takes backslashes on every system.
    [[nodiscard]] fs::path path(std::string_view name) const {
        std::string value = text(name);
        std::ranges::replace(value, '\\', '/');
        return value.empty() ? fs::path() : (fs::path(text("project")) / value).lexically_normal();
    }

private:
    TextMap<std::string> values_;
};

CommandLine command_for(const fs::path& target, const DiscoverOptions& options, const Sdk& sdk,
                        TemporaryFolder& scratch) {
    const fs::path late = scratch.write("build/late.targets", late_import);
    std::vector<std::string> switches = {"-target:Testtape"};
    const auto define = [&](std::string_view name, const std::string& value) {
        if (!value.empty()) switches.push_back(fmt::format("-property:{}={}", name, msbuild_literal(value)));
    };
    define("CustomBeforeMicrosoftCommonTargets", late.string());
    define("CustomBeforeMicrosoftCommonCrossTargetingTargets", late.string());
    define("Configuration", options.configuration);
    define("TesttapeFramework", options.framework);
    if (!options.no_build) {
        define("TesttapeCompiles", "true");
        if (!options.in_usual_place) define("TesttapeBuild", "true");
        switches.emplace_back("-restore");
    }
    CommandLine command = sdk.msbuild(fs::absolute(target).lexically_normal(), switches);
    // The SDK adds to this one, which it could not do to a property from the command line.
    command.variables["CustomAfterDirectoryBuildProps"] =
        msbuild_literal(scratch.write("build/early.props", early_import).string());
    return command;
}

}  // namespace

std::vector<TestAssembly> test_assemblies(const fs::path& target, const DiscoverOptions& options,
                                          const Sdk& sdk, TemporaryFolder& scratch) {
    fs::remove_all(scratch.path() / "build/found");
    const fs::path found = scratch.make("build/found");
    run_build(command_for(target, options, sdk, scratch), target.string(), options.build_limit);

    std::vector<TestAssembly> assemblies;
    std::set<std::string> frameworks;
    for (const auto& entry : fs::directory_iterator(found)) {
        const Description project(entry.path());
        frameworks.insert(project.text("framework"));
        if (project.text("chosen") != "true") continue;
        TestAssembly& assembly = assemblies.emplace_back(
            TestAssembly{.path = project.path("assembly"), .settings = project.path("settings")});
        if (options.no_build || options.in_usual_place) continue;
        assembly.built = assembly.path;
        assembly.path = project.path("usual") / assembly.built.filename();
    }
    if (frameworks.empty()) {
        throw Error(fmt::format(
            "{}: there is no test project here. Name one that references the package Microsoft.NET.Test.Sdk, "
            "or that runs on Microsoft.Testing.Platform",
            target.string()));
    }
    if (assemblies.empty()) {
        throw Error(fmt::format("{}: no test project is built for {}. Choose from {}", target.string(),
                                options.framework, fmt::join(frameworks, ", ")));
    }
    std::ranges::sort(assemblies, {}, &TestAssembly::path);
    return assemblies;
}

}  // namespace testtape::dotnet
