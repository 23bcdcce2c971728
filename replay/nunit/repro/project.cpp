#include "replay/nunit/repro/project.hpp"

#include <fmt/format.h>
#include <replay/nunit/repro/Exact.cs.h>

#include <algorithm>
#include <cctype>
#include <pugixml.hpp>
#include <sstream>

#include "replay/nunit/repro/source.hpp"

namespace testtape::nunit {
namespace {

constexpr std::string_view project_template = R"xml(<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net$(NETCoreAppMaximumVersion)</TargetFramework>
    <AssemblyName>{assembly}</AssemblyName>
    <PackageId>Repro</PackageId>
    <OutDir>{folder}/</OutDir>
    <NuGetAudit>false</NuGetAudit>
    <NoWarn>CS0108;CS0114;CS0465;CS0693;CS8981</NoWarn>
    <SatelliteResourceLanguages>en</SatelliteResourceLanguages>{application}
  </PropertyGroup>
  <ItemGroup>
    <PackageReference Include="Microsoft.NET.Test.Sdk" Version="[{test_sdk}]" />
    <PackageReference Include="NUnit" Version="[{framework}]" />
    <PackageReference Include="NUnit3TestAdapter" Version="[{adapter}]" />{bridge}
  </ItemGroup>
</Project>
)xml";

constexpr std::string_view as_application = R"xml(
    <OutputType>Exe</OutputType>
    <EnableNUnitRunner>true</EnableNUnitRunner>
    <GenerateProgramFile>false</GenerateProgramFile>)xml";

/// The package of adapter 5.1.0 asks for an older bridge than its code needs.
constexpr std::string_view newer_bridge = R"xml(
    <PackageReference Include="Microsoft.Testing.Extensions.VSTestBridge" Version="[1.8.4]" />)xml";

constexpr std::string_view isolation = R"xml(<!-- Keeps out the build settings of the folders above. -->
<Project>
  <PropertyGroup>
    <ImportDirectoryBuildTargets>false</ImportDirectoryBuildTargets>
    <ImportDirectoryPackagesProps>false</ImportDirectoryPackagesProps>
  </PropertyGroup>
</Project>
)xml";

/// Whether it means the same in quotes to every shell, and to MSBuild, and cannot be taken for an option.
bool suits_command_line(std::string_view filter) {
    constexpr std::size_t longest = 300;
    const auto is_plain = [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || contains("._+=~!|&() ", {&c, 1});
    };
    return !filter.empty() && filter.size() <= longest && std::ranges::all_of(filter, is_plain);
}

std::string runsettings_of(Statements values) {
    values.set("NUnit.DumpXmlTestDiscovery", "true");
    values.set("NUnit.DumpXmlTestResults", "true");
    pugi::xml_document document;
    pugi::xml_node root = document.append_child("RunSettings");
    for (const auto& [path, value] : values) {
        const std::string name = path.substr(0, path.find('.'));
        pugi::xml_node section =
            root.child(name.c_str()) ? root.last_child() : root.append_child(name.c_str());
        section.append_child(path.substr(name.size() + 1).c_str()).text() = value.text.c_str();
    }
    std::ostringstream text;
    document.save(text, "  ", pugi::format_indent | pugi::format_no_declaration);
    return text.str();
}

/// Puts the filter where it arrives as it is.
std::vector<std::string> command_for(const Request& request, Statements& settings) {
    std::vector<std::string> command = {"test"};
    if (request.testing_platform) command = {"run", "--"};
    command.insert(command.end(), {"--settings", repro_file::settings});
    if (!request.filter) return command;
    const bool plain = suits_command_line(*request.filter);
    if (request.testing_platform && !request.adapter->has(Trait::joins_filters)) {
        command.insert(command.end(), {"--filter", plain ? *request.filter : "(" + *request.filter + ")"});
    } else if (plain && !request.design_mode()) {
        command.insert(command.end(), {"--filter", *request.filter});
    } else {
        // In design mode no dump shows the filter, and so the settings must.
        settings.set(setting::filter_string, *request.filter);
    }
    return command;
}

}  // namespace

Project write_project(const Sample& sample, Gaps& gaps) {
    const Request& request = sample.request;
    Project project{.assembly = fmt::format("{}/{}.dll", sample.folder, sample.assembly)};
    Statements settings = request.settings.values;
    if (request.selected || request.design_mode())
        settings.set(setting::design_mode, request.design_mode() ? "true" : "false");
    project.command = command_for(request, settings);
    if (request.selected) {
        project.command.clear();
        project.files[repro_file::selection] = fmt::format("{}\n", fmt::join(*request.selected, "\n"));
    }
    TestSource source = write_tests(sample, gaps);
    project.files[repro_file::tests] = std::move(source.text);
    if (source.needs_exact_attributes) project.files[repro_file::exact] = embedded::exact_cs;
    project.files[repro_file::settings] = runsettings_of(std::move(settings));
    project.files[repro_file::isolation] = isolation;
    const bool old_bridge = request.testing_platform && request.adapter->version == Version{5, 1};
    project.files[repro_file::project] = fmt::format(
        project_template, fmt::arg("assembly", sample.assembly), fmt::arg("folder", sample.folder),
        fmt::arg("application", request.testing_platform ? as_application : ""),
        fmt::arg("test_sdk", request.dialect.none_matches_missing ? "18.8.0" : "18.7.0"),
        fmt::arg("framework", request.framework.version.text()),
        fmt::arg("adapter", request.adapter->version.text()),
        fmt::arg("bridge", old_bridge ? newer_bridge : ""));
    return project;
}

}  // namespace testtape::nunit
