#include "live/dotnet/packages.hpp"

#include <fmt/format.h>

#include "engine/support/text.hpp"
#include "live/dotnet/sdk.hpp"

namespace testtape::dotnet {

bool is_missing(std::string_view package, std::string_view version) {
    constexpr std::string_view download = R"xml(<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net$(NETCoreAppMaximumVersion)</TargetFramework>
    <NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
  <ItemGroup><PackageDownload Include="{}" Version="[{}]" /></ItemGroup>
</Project>
)xml";
    if (!find_program("dotnet")) return false;
    TemporaryFolder scratch;
    const Sdk sdk(scratch);
    const auto project = scratch.write(isolated_folder(scratch, "probe") / "probe.csproj",
                                       fmt::format(download, package, version));
    // NuGet's code for a package that it knows in other versions alone.
    return contains(run_to_end(sdk.msbuild(project, {"-target:Restore"}), std::chrono::minutes(1)).output,
                    "NU1102");
}

}  // namespace testtape::dotnet
