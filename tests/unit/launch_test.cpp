#include <catch2/catch.hpp>

#include "live/dotnet/run/launch.hpp"
#include "live/dotnet/run/launch_profile.hpp"
#include "live/os/temporary_folder.hpp"

namespace testtape::dotnet {
namespace {

using Arguments = std::vector<std::string>;

TEST_CASE("Arguments are split as .NET splits them", "[generations]") {
    CHECK(split_arguments(" a  \"b c\"\n\"\" d\"e f\"g ") == Arguments{"a", "b c", "", "de fg"});
    CHECK(split_arguments(R"(C:\x\ "C:\y z\\" \"q "r""s" 't u')") ==
          Arguments{R"(C:\x\)", R"(C:\y z\)", "\"q", "r\"s", "'t", "u'"});
}

TEST_CASE("An application's options are found and dropped in each of their forms", "[generations]") {
    ApplicationOptions options(split_arguments(
        "--filter=A=b --report-trx --report-trx-filename x @more.rsp --reporter y --parallel all"));
    CHECK(options.take("filter") == "A=b");
    CHECK(options.value_of("report-trx") == "");
    options.drop({"report"});
    options.set("parallel", "none");
    CHECK(options.words() == Arguments{"@more.rsp", "--reporter", "y", "--parallel", "none"});
}

TEST_CASE("Launch settings that cannot be read are named with the place", "[generations]") {
    TemporaryFolder folder;
    CHECK(launch_profile_of(folder.path() / "A.csproj", "Properties").variables.empty());
    folder.write("Properties/launchSettings.json", "{\"profiles\":\n oops}");
    CHECK_THROWS_WITH(launch_profile_of(folder.path() / "A.csproj", "Properties"),
                      Catch::Contains("launchSettings.json: parse error at line 2"));
}

TEST_CASE("Target frameworks share a queue if the project does not test them in parallel", "[generations]") {
    const auto [lines, queue] = GENERATE(table<std::string, std::string>(
        {{"", ""},
         {"testtape:TestTfmsInParallel=False", "/a/A.csproj"},
         {"testtape:BuildInParallel=false", "/a/A.csproj"},
         {"testtape:BuildInParallel=false\ntesttape:TestTfmsInParallel=true", ""}}));
    TemporaryFolder folder;
    const Description project("testtape:MSBuildProjectFullPath=/a/A.csproj\n" + lines);
    CHECK(launch_of({.path = folder.write("A.dll", ""), .project = project}, {}, {}).queue == queue);
}

}  // namespace
}  // namespace testtape::dotnet
