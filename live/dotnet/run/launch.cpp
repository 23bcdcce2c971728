#include "live/dotnet/run/launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "live/dotnet/run/launch_profile.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "recorder/vstest/run_settings.hpp"
#include "replay/platform/marks.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view results_setting = "RunConfiguration.ResultsDirectory";

bool sdk_starts_applications(const TestAssembly& assembly) {
    const fs::path folder = assembly.project.path("MSBuildProjectDirectory");
    return picks_testing_platform(fs::current_path()) ||
           picks_testing_platform(folder.empty() ? assembly.path.parent_path() : folder);
}

std::string queue_of(const Description& project) {
    const auto is_false = [&](std::string_view name) {
        return equal_ignoring_case(project.text(name), "false");
    };
    if (project.text("MSBuildNodeCount") == "1") return "build";
    const bool in_turn =
        is_false(project.text("TestTfmsInParallel").empty() ? "BuildInParallel" : "TestTfmsInParallel");
    return in_turn ? project.text("MSBuildProjectFullPath") : "";
}

bool is_natively_started(const TestAssembly& assembly) {
    return sdk_starts_applications(assembly) || assembly.project.is_true("TestingPlatformDotnetTestSupport");
}

std::optional<std::vector<Field>> blame_of(const Description& project) {
    const auto text_or = [&](std::string_view name, const char* usual) {
        return project.text(name).empty() ? usual : project.text(name);
    };
    std::vector<Field> values;
    if (project.is_true("VSTestBlameCrash")) {
        values = {{"CollectDump@DumpType", text_or("VSTestBlameCrashDumpType", "Full")},
                  {"CollectDump@CollectAlways", text_or("VSTestBlameCrashCollectAlways", "false")}};
    }
    if (project.is_true("VSTestBlameHang")) {
        values.insert(
            values.end(),
            {{"CollectDumpOnTestSessionHang@TestTimeout", text_or("VSTestBlameHangTimeout", "1h")},
             {"CollectDumpOnTestSessionHang@HangDumpType", text_or("VSTestBlameHangDumpType", "Full")}});
    }
    return project.is_true("VSTestBlame") || !values.empty() ? std::optional(values) : std::nullopt;
}

std::optional<std::string> stated_results_folder(const Launch& launch) {
    vstest::RunSettings settings(launch.settings_file);
    settings.apply(launch.settings);
    return settings.get(results_setting);
}

void read_for_vstest(const Description& project, const DiscoverOptions& options, Launch& launch) {
    if (std::string filter = project.text("VSTestTestCaseFilter"); !filter.empty())
        launch.filter = std::move(filter);
    launch.runner = project.path("VSTestConsolePath");
    launch.loggers = project.list("VSTestLogger");
    launch.collectors = project.list("VSTestCollect");
    launch.blame = blame_of(project);
    launch.diag = project.path("VSTestDiag");
    for (const std::string& folder : project.list("VSTestTestAdapterPath"))
        launch.extension_folders.push_back(project.resolve(folder));
    if (fs::path folder = project.path("TraceDataCollectorDirectoryPath"); !folder.empty())
        launch.extension_folders.push_back(std::move(folder));
    // By these a test finds the SDK that built it.
    for (const char* name : {"MSBuildExtensionsPath", "MSBuildSDKsPath"}) {
        if (!project.text(name).empty()) launch.variables[name] = project.text(name);
    }
    if (!project.text("VSTestCLIRunSettings").empty()) launch.whole_only = "VSTestCLIRunSettings";
    if (project.is_true("CollectCoverage")) launch.whole_only = "CollectCoverage";
    launch.test_command = {"test",
                           launch.project.string(),
                           "--no-build",
                           "--configuration",
                           project.text("Configuration"),
                           "--framework",
                           project.text("TargetFramework")};

    std::ranges::copy_if(options.switches, std::back_inserter(launch.test_command),
                         [](const std::string& word) { return word.starts_with("-property:"); });

    const auto stated = stated_results_folder(launch);
    launch.results_folder = project.path("VSTestResultsDirectory");
    if (stated && launch.results_folder.empty()) {
        launch.results_folder = launch.user_folder / *stated;
        return;
    }
    if (launch.results_folder.empty()) launch.results_folder = launch.user_folder / "TestResults";
    launch.settings.insert(launch.settings.begin(),
                           {std::string(results_setting), launch.results_folder.string()});
}

void read_for_application(const Description& project, bool by_sdk, const std::vector<std::string>& given,
                          Launch& launch) {
    std::vector<std::string> words = split_arguments(project.text("RunArguments"));
    // Before the assembly stand the arguments of whatever starts it.
    if (const auto own = std::ranges::find(words, project.text("TargetPath")); own != words.end())
        words.erase(words.begin(), own + 1);
    const auto add = [&](const std::string& text) {
        std::ranges::move(split_arguments(text), std::back_inserter(words));
    };
    if (const std::string text = project.text("TestingPlatformCommandLineArguments");
        !contains(project.text("RunArguments"), text))
        add(text);
    if (const fs::path program = project.path("RunCommand");
        program.parent_path() == launch.assembly.parent_path() && fs::exists(program))
        launch.executable = program;
    if (by_sdk && !launch.project.empty()) {
        const std::string designer = project.text("AppDesignerFolder");
        LaunchProfile profile = launch_profile_of(launch.project, designer.empty() ? "Properties" : designer);
        if (project.is_true("NoLaunchProfile")) profile = {};
        if (!project.is_true("NoLaunchProfileArguments")) add(profile.arguments);
        launch.variables = std::move(profile.variables);
        launch.variables.emplace("DOTNET_CLI_TEST_COMMAND_WORKING_DIRECTORY", fs::current_path().string());
    }
    launch.working_folder = project.path("RunWorkingDirectory");
    if (launch.working_folder.empty()) launch.working_folder = launch.assembly.parent_path();
    launch.options = ApplicationOptions(words);
    launch.options.lay_over(ApplicationOptions(given));
    launch.filter = launch.options.take("filter");
    if (const auto file = launch.options.take("settings"); file && launch.settings_file.empty())
        launch.settings_file = launch.working_folder / *file;
    const auto folder = launch.options.value_of("results-directory");
    launch.results_folder =
        (launch.working_folder / folder.value_or(stated_results_folder(launch).value_or("TestResults")))
            .lexically_normal();
}

}  // namespace

bool runs_as_application(const TestAssembly& assembly, const DiscoverOptions& options) {
    return (is_natively_started(assembly) || options.testing_platform || !suits_vstest(assembly.path)) &&
           is_application(assembly.path);
}

Launch launch_of(const TestAssembly& assembly, const DiscoverOptions& options,
                 const std::vector<std::string>& words) {
    const Description& project = assembly.project;
    Launch launch{
        .assembly = assembly.path,
        .project = project.path("MSBuildProjectFullPath"),
        .settings_file = options.settings_file.empty() ? fs::path() : fs::absolute(options.settings_file),
        .settings = options.settings,
        .queue = queue_of(project),
        .target_framework = platform::target_framework_in(assembly.path.string())};
    launch.user_folder = launch.project.empty() ? fs::current_path() : launch.project.parent_path();
    launch.testing_platform = runs_as_application(assembly, options);
    // `dotnet test` gives an application none of VSTest's properties.
    if (launch.settings_file.empty() && !(launch.testing_platform && is_natively_started(assembly)))
        launch.settings_file = assembly.settings;
    launch.testing_platform ? read_for_application(project, sdk_starts_applications(assembly), words, launch)
                            : read_for_vstest(project, options, launch);
    return launch;
}

bool is_passed_over(const TestAssembly& assembly) {
    return equal_ignoring_case(assembly.project.text("IsTestProject"), "false") &&
           !assembly.project.is_true("TestingPlatformDotnetTestSupport") &&
           !sdk_starts_applications(assembly);
}

}  // namespace testtape::dotnet
