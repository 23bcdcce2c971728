#include "live/dotnet/record/stand_ins.hpp"

#include <fmt/format.h>

#include <exception>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "live/dotnet/parts/parts.hpp"
#include "live/dotnet/record/taps.hpp"
#include "live/dotnet/sdk.hpp"
#include "live/os/conventions.hpp"
#include "live/os/disk.hpp"
#include "live/os/foreground.hpp"
#include "live/os/system.hpp"
#include "recorder/secrets/arguments.hpp"
#include "recorder/vstest/run_settings.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view msbuild_step = "--before-vstest";

// Its exit codes, apart from those with which a shell fails.
constexpr int adds_nothing = 0;
constexpr int adds_dump = 64;

/// The SDK imports the file that VSTestTargets names in place of its own. Only in a target can a property be
/// added to that the command line has set. A project that hands VSTest's job to its own test application
/// would take the inline settings for arguments.
constexpr std::string_view targets = R"xml(<Project>
  <Import Project="{former}" Condition="Exists('{former}')" />
  <Target Name="_TesttapeBeforeVSTest" BeforeTargets="VSTest" Condition="'$(IsTestProject)' == 'true' And
      ('$(TestingPlatformDotnetTestSupport)' != 'true' Or '$(IsTestingPlatformApplication)' == 'false')">
    <ItemGroup>
      <_TesttapeCall Include="TESTTAPE_PROGRAM={program};TESTTAPE_WORKSPACE={workspace}" />
      <_TesttapeCall Include="TESTTAPE_ASSEMBLY=$([MSBuild]::Escape($(TargetPath)))" />
      <_TesttapeCall Include="TESTTAPE_DIAG=$([MSBuild]::Escape($(VSTestDiag)))" />
      <_TesttapeCall Include="TESTTAPE_SETTINGS=$([MSBuild]::Escape($(VSTestSetting)))" />
      <_TesttapeCall Include="TESTTAPE_PROJECT_SETTINGS=$([MSBuild]::Escape($(RunSettingsFilePath)))" />
      <_TesttapeCall Include="TESTTAPE_INLINE=$([MSBuild]::Escape($(VSTestCLIRunSettings)))" />
    </ItemGroup>
    <Exec Condition="{with_dumps} Or '$(VSTestDiag)$(VSTEST_DIAG)' != ''" Command="{step}"
          EnvironmentVariables="@(_TesttapeCall)" EchoOff="true" IgnoreExitCode="true"
          StandardOutputImportance="low" StandardErrorImportance="low">
      <Output TaskParameter="ExitCode" PropertyName="_TesttapeAnswer" />
    </Exec>
    <PropertyGroup Condition="'$(VSTestDiag)$(VSTEST_DIAG)$(VSTestSetting)$(RunSettingsFilePath)' == '' And Exists('{brief}')
        And $([MSBuild]::Escape($(VSTestCLIRunSettings)).Contains('InProcData')) == false">
      <VSTestSetting>{brief}</VSTestSetting>
      <!-- With any settings, the runner would be given this folder to search. -->
      <TraceDataCollectorDirectoryPath Condition="'$(VSTestCollect)' == ''"></TraceDataCollectorDirectoryPath>
    </PropertyGroup>
    <PropertyGroup>
      <VSTestDiag Condition="'$(VSTestDiag)$(VSTEST_DIAG)' == ''">{logs}</VSTestDiag>
      <VSTestDiag Condition="'$(VSTestDiag)' == '' And '$(_TesttapeAnswer)' == '{adds_dump}'"
        >{inherited_log}</VSTestDiag>
      <VSTestCLIRunSettings Condition="'$(_TesttapeAnswer)' == '{adds_dump}'"
        >$(VSTestCLIRunSettings);{dump_setting}=true</VSTestCLIRunSettings>
    </PropertyGroup>
  </Target>
</Project>
)xml";

fs::path install_msbuild_step(const Workspace& workspace) {
    // By a variable, no shell and no code page gets to see its path.
    const std::string step =
        fmt::format("\"{}\" {}", fmt::format(os::here.variable_in_shell, "TESTTAPE_PROGRAM"), msbuild_step);
    const std::string former = environment("VSTestTargets");
    fs::path file = workspace.root() / "testtape.targets";
    append_to(
        file,
        fmt::format(
            targets,
            fmt::arg("former", former.empty() ? "$(MSBuildExtensionsPath)/Microsoft.TestPlatform.targets"
                                              : msbuild_literal(former)),
            fmt::arg("with_dumps", workspace.wants_dumps()), fmt::arg("step", msbuild_literal(step)),
            fmt::arg("program", msbuild_literal(own_program().string())),
            fmt::arg("workspace", msbuild_literal(workspace.root().string())),
            fmt::arg("logs", msbuild_literal(workspace.vstest_logs().string())),
            fmt::arg("inherited_log",
                     inherited_log().empty() ? "$(VSTEST_DIAG)" : msbuild_literal(inherited_log())),
            fmt::arg("brief", msbuild_literal(workspace.brief_settings().string())),
            fmt::arg("adds_dump", adds_dump), fmt::arg("dump_setting", dump_setting)));
    // MSBuild compiles a project again that imports a newer file than its output.
    os::last_write_time(file, os::last_write_time(file) - std::chrono::years(20));
    return file;
}

/// Only a file can name such a collector. A copy of the user's would move what its paths start from, so a run
/// that has settings of its own goes without.
void install_collector(const Workspace& workspace) {
    constexpr std::string_view part = "Collector";
    if (!has_part(part)) return;
    vstest::RunSettings settings;
    settings.put(
        "InProcDataCollectionRunSettings.InProcDataCollectors.InProcDataCollector",
        {{"@friendlyName", "testtape"},
         {"@assemblyQualifiedName",
          "Testtape.BriefLog, Testtape.Collector, Version=1.0.0.0, Culture=neutral, PublicKeyToken=null"},
         {"@codebase", unpack_part(part, workspace.root()).string()}});
    append_to(workspace.brief_settings(), settings.xml());
}

int act_as_msbuild_step(const Workspace& workspace) {
    std::string settings = environment("TESTTAPE_SETTINGS");
    if (settings.empty()) settings = environment("TESTTAPE_PROJECT_SETTINGS");
    const VstestCall call{.assemblies = {environment("TESTTAPE_ASSEMBLY")},
                          .diag = environment("TESTTAPE_DIAG"),
                          .settings_file = replaced(trim(settings), "\\", "/"),
                          .inline_settings = environment("TESTTAPE_INLINE")};
    const bool with_dump = tap_vstest(call, workspace).dump;
    note_environment();
    pass_on_secrets(workspace);
    return with_dump ? adds_dump : adds_nothing;
}

/// Some programs take the folder of `dotnet`, with links resolved, for the root of .NET. So the stand-in is a
/// file of its own, among links to the folders of the real root.
void install_dotnet(const fs::path& real, const Workspace& workspace) {
    fs::create_directory(workspace.programs());
    const fs::path stand_in = workspace.programs() / fmt::format("dotnet{}", os::here.shadow_ending);
    os::copy_program(own_program(), stand_in);
    // Git Bash knows no such ending.
    if (stand_in.has_extension())
        append_to(workspace.programs() / "dotnet",
                  fmt::format("#!/bin/sh\nexec \"$0{}\" \"$@\"\n", os::here.shadow_ending));
    // A bundled program finds its libraries in ../lib/testtape, counted from its own file.
    fs::create_directory(workspace.root() / "lib");
    os::link_to_folder(own_program().parent_path().parent_path() / "lib/testtape",
                       workspace.root() / "lib/testtape");
    const fs::path root = fs::canonical(real).parent_path();
    if (!fs::exists(root / "host")) return;
    for (const fs::directory_entry& entry : fs::directory_iterator(root)) {
        if (!entry.is_directory()) continue;
        os::link_to_folder(entry.path(), workspace.programs() / entry.path().filename());
    }
}

[[noreturn]] void act_as_dotnet(std::span<char*> arguments) {
    const Workspace workspace(own_program().parent_path().parent_path());
    const std::string path = environment("PATH");
    const std::string programs = workspace.programs().string();
    const std::string separator(os::here.list_separator);
    set_environment("PATH", replaced(replaced(path, programs + separator, ""), separator + programs, ""));

    CommandLine command{.program = find_program("dotnet").value_or(""),
                        .arguments = {arguments.begin() + 1, arguments.end()}};
    std::error_code ignored;
    if (command.program.empty() || fs::equivalent(command.program, own_program(), ignored)) {
        throw Error("dotnet is not on PATH");
    }
    try {
        CommandLine tapped = command;
        // A build script that is itself a .NET program needs the stand-in, and a test does not.
        if (!tap_command(tapped, workspace)) tapped.variables["PATH"] = path;
        note_environment();
        secrets::note_command(command);
        pass_on_secrets(workspace);
        command = std::move(tapped);
    } catch (const std::exception& error) {
        fmt::print(stderr, "testtape: this command is not recorded: {}\n", printable(error.what()));
    }
    become(command);
}

}  // namespace

CommandLine prepare_for_recording(CommandLine command, const Workspace& workspace, bool with_dumps) {
    if (!has_room(workspace.root())) {
        throw Error(fmt::format("{}: there is no room for the logs. Free some space, or set {}",
                                workspace.root().parent_path().string(), os::here.temporary_variable));
    }
    if (workspace.root().relative_path().string().find_first_of(";:\"\n") != std::string::npos) {
        throw Error(fmt::format("{}: the test platform cannot log to a folder of this name. Set {}",
                                workspace.root().parent_path().string(), os::here.temporary_variable));
    }
    fs::create_directory(workspace.vstest_logs());
    fs::create_directory(workspace.mtp_logs());
    if (with_dumps) {
        vstest::RunSettings settings;
        settings.set(dump_setting, "true");
        append_to(workspace.dump_settings(), settings.xml());
    }
    install_collector(workspace);
    command.variables = tap_applications(workspace);
    command.variables["VSTestTargets"] = install_msbuild_step(workspace).string();
    if (tap_command(command, workspace)) return command;
    if (const auto real = find_program("dotnet")) {
        install_dotnet(*real, workspace);
        command.variables["PATH"] = os::prepended(workspace.programs(), environment("PATH"));
    }
    return command;
}

std::optional<int> act_as_stand_in(std::span<char*> arguments) {
    if (!arguments.empty() && os::program_name(arguments[0]) == "dotnet") act_as_dotnet(arguments);
    const bool is_step = arguments.size() == 2 && arguments[1] == msbuild_step;
    const std::string workspace = is_step ? environment("TESTTAPE_WORKSPACE") : "";
    return workspace.empty() ? std::nullopt : std::optional(act_as_msbuild_step(Workspace(workspace)));
}

}  // namespace testtape::dotnet
