#include "live/dotnet/projects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analyzers/redaction/vocabulary.hpp"
#include "engine/support/files.hpp"
#include "engine/support/slices.hpp"
#include "live/dotnet/build/build.hpp"
#include "live/excerpt.hpp"
#include "live/os/disk.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "schemas/dotnet/setup.hpp"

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
    <NuGetLockFilePath Condition="'$(TesttapeAll)' == 'true'">$(TesttapeOutput)obj/packages.lock.json</NuGetLockFilePath>
    <RestoreLockedMode Condition="'$(TesttapeAll)' == '' and Exists('$(MSBuildProjectDirectory)/packages.lock.json')">true</RestoreLockedMode>
    <RestorePackagesWithLockFile Condition="!Exists('$(MSBuildProjectDirectory)/packages.lock.json') and '$(NuGetLockFilePath)' == ''">false</RestorePackagesWithLockFile>
  </PropertyGroup>

  <Target Name="Testtape" DependsOnTargets="TesttapeEachFramework;TesttapeChoose;TesttapeCompile;TesttapeDescribe" />

  <Target Name="TesttapeEachFramework" Condition="'$(IsCrossTargetingBuild)' == 'true'">
    <ItemGroup>
      <TesttapeEach Include="$(TargetFrameworks)" />
      <TesttapeInner Include="$(MSBuildProjectFullPath)" AdditionalProperties="TargetFramework=%(TesttapeEach.Identity)" />
    </ItemGroup>
    <MSBuild Projects="@(TesttapeInner)" Targets="Testtape" BuildInParallel="$([MSBuild]::ValueOrDefault('$(BuildInParallel)', 'true'))" />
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

  <!-- The SDK and coverlet replace these, where they have them. -->
  <Target Name="ComputeRunArguments" />
  <Target Name="SetXPlatDataCollectorPath" />
  <Target Name="TesttapeArguments" Condition="'$(IsTestingPlatformApplication)' == 'true' and '$(TesttapeAll)' == ''" DependsOnTargets="ComputeRunArguments" />

  <Target Name="TesttapeDescribe" Condition="'$(TesttapeTests)' == 'true' or ('$(TesttapeAll)' == 'true' and '$(IsCrossTargetingBuild)' != 'true')" DependsOnTargets="TesttapeArguments;SetXPlatDataCollectorPath">
    <WriteLinesToFile File="$(MSBuildThisFileDirectory)found/$(TesttapeId)-$(TargetFramework)" Overwrite="true" Lines="LINES" />
  </Target>
</Project>
)xml";

/// A property starts a line with its mark and its name, and may go on in further lines.
constexpr std::string_view property_mark = "testtape:";

/// MSBuild turns the backslashes in a line into slashes, so this character of private use stands in for them.
constexpr std::string_view backslash_mark = "\xEE\x80\x80";

std::string lines_to_describe() {
    std::string lines;
    const std::string names = fmt::format(
        "TesttapeChosen TesttapeUsualFolder TargetFramework TargetPath MSBuildProjectDirectory "
        "MSBuildProjectFullPath "
        "RunSettingsFilePath VSTestSetting VSTestTestCaseFilter VSTestResultsDirectory "
        "TraceDataCollectorDirectoryPath "
        "VSTestCLIRunSettings VSTestBlame VSTestBlameCrash VSTestBlameHang VSTestConsolePath VSTestDiag "
        "VSTestBlameCrashDumpType VSTestBlameCrashCollectAlways VSTestBlameHangDumpType "
        "VSTestBlameHangTimeout "
        "TestTfmsInParallel BuildInParallel MSBuildNodeCount CollectCoverage MSBuildExtensionsPath "
        "MSBuildSDKsPath "
        "TestingPlatformCommandLineArguments RunCommand RunArguments RunWorkingDirectory AppDesignerFolder "
        "TargetFrameworks NETCoreSdkVersion ProjectAssetsFile {}",
        setup::switches);
    for (const std::string_view name : redaction::parts_of(names, ' ')) {
        lines += fmt::format("{0}{1}=$([MSBuild]::Escape($({1}.Replace('\\', '{2}'))));", property_mark, name,
                             backslash_mark);
    }
    // Each entry of a list gets a line.
    for (const char* name : {"VSTestLogger", "VSTestTestAdapterPath", "VSTestCollect"})
        lines += fmt::format("{0}{1}=;$({1});", property_mark, name);
    for (const char* name : {"PackageReference", "PackageVersion"}) {
        lines += fmt::format(
            "{0}{1}=;@({1}->'%(Identity)|%(Version)%(VersionOverride)|%(DefiningProjectFullPath)');",
            property_mark, name);
    }
    for (const char* name : {"ProjectReference", "FrameworkReference"})
        lines += fmt::format("{0}{1}=;@({1});", property_mark, name);
    return lines;
}

/// The newest file that a project imports is an input of its compiler. So ours must seem old, or else this
/// build would compile everything, and so would the user's next.
fs::path import_file(TemporaryFolder& scratch, const char* name, std::string_view text) {
    fs::path file = scratch.write(fs::path("build") / name, text);
    os::last_write_time(file, os::last_write_time(file) - std::chrono::years(30));
    return file;
}

fs::path empty_folder_for_descriptions(TemporaryFolder& scratch) {
    os::remove_all(scratch.path() / "build/found");
    return scratch.make("build/found");
}

CommandLine command_for(const fs::path& target, const DiscoverOptions& options, const Sdk& sdk,
                        TemporaryFolder& scratch) {
    const fs::path late =
        import_file(scratch, "late.targets", replaced(late_import, "LINES", lines_to_describe()));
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
        // A build in our own folder has no earlier restore to go by.
        if (!options.no_restore || !options.in_usual_place) switches.emplace_back("-restore");
    }
    switches.insert(switches.end(), options.switches.begin(), options.switches.end());
    const fs::path project = fs::absolute(target).lexically_normal();
    if (options.in_usual_place) return sdk.usual_msbuild(project, switches);
    CommandLine command = sdk.msbuild(project, switches);
    // The SDK adds to this one, which it could not do to a property from the command line.
    command.variables["CustomAfterDirectoryBuildProps"] =
        msbuild_literal(import_file(scratch, "early.props", early_import).string());
    return command;
}

}  // namespace

Description::Description(std::string_view text) {
    std::string* value = nullptr;
    for (const std::string& line : lines_of(replaced(text, backslash_mark, "\\"))) {
        if (std::string_view rest = line; skip(rest, property_mark)) {
            value = &(values_[std::string(before(rest, "="))] = after(rest, "="));
        } else if (value != nullptr) {
            *value += '\n' + line;
        }
    }
}

std::string Description::text(std::string_view name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? "" : std::string(trim(found->second));
}

bool Description::is_true(std::string_view name) const { return equal_ignoring_case(text(name), "true"); }

std::vector<std::string> Description::list(std::string_view name) const { return lines_of(text(name)); }

fs::path Description::path(std::string_view name) const { return resolve(text(name)); }

fs::path Description::resolve(std::string path) const {
    // MSBuild takes backslashes on every system.
    std::ranges::replace(path, '\\', '/');
    return path.empty() ? fs::path() : (fs::path(text("MSBuildProjectDirectory")) / path).lexically_normal();
}

Evaluation evaluate_projects(const fs::path& target, const fs::path& folder,
                             const std::vector<std::string>& switches, bool restore, const Sdk& sdk,
                             TemporaryFolder& scratch) {
    const fs::path found = empty_folder_for_descriptions(scratch);
    const DiscoverOptions options{.no_build = !restore};
    CommandLine command = command_for(target, options, sdk, scratch);
    command.folder = folder;
    command.arguments.insert(command.arguments.end(), switches.begin(), switches.end());
    command.arguments.insert(command.arguments.end(),
                             {"-property:TesttapeAll=true;TesttapeCompiles=false", "-maxCpuCount:1",
                              "-consoleLoggerParameters:ErrorsOnly"});
    const Finished done = run_to_end(command, options.discovery_limit);
    if (!done.exit_code)
        throw Error(
            fmt::format("{}: MSBuild did not end {}", target.string(), within(options.discovery_limit)));

    Evaluation evaluation{.output = done.output, .failed = done.exit_code != 0};
    for (const auto& entry : fs::directory_iterator(found))
        evaluation.projects.emplace_back(contents_of(entry.path()));
    std::ranges::sort(evaluation.projects, {}, [](const Description& project) {
        return std::pair(project.text("MSBuildProjectFullPath"), project.text("TargetFramework"));
    });
    return evaluation;
}

std::vector<TestAssembly> test_assemblies(const fs::path& target, const DiscoverOptions& options,
                                          const Sdk& sdk, TemporaryFolder& scratch) {
    const fs::path found = empty_folder_for_descriptions(scratch);
    CommandLine command = command_for(target, options, sdk, scratch);
    if (!options.switches.empty()) command.folder = fs::current_path();
    std::vector<TestAssembly> assemblies;
    std::set<std::string> frameworks;
    for (const std::string& text : Build(target, options, sdk, scratch).carry_out(command, found)) {
        const Description project(text);
        frameworks.insert(project.text("TargetFramework"));
        if (!project.is_true("TesttapeChosen")) continue;
        const char* settings =
            project.text("VSTestSetting").empty() ? "RunSettingsFilePath" : "VSTestSetting";
        TestAssembly& assembly = assemblies.emplace_back(TestAssembly{
            .path = project.path("TargetPath"), .settings = project.path(settings), .project = project});
        if (options.no_build || options.in_usual_place) continue;
        assembly.built = assembly.path;
        assembly.path = project.path("TesttapeUsualFolder") / assembly.built.filename();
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
