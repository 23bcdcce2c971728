#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "analyzers/dotnet/doctor/rules.hpp"
#include "engine/support/shell.hpp"
#include "engine/support/slices.hpp"
#include "schemas/platform.hpp"

namespace testtape::doctor {
namespace {

constexpr const char* passes_over = "dotnet test passes over the project without a word";

bool is_by_dotnet_test(const Setup& setup) {
    return setup.request.verb == "test" && setup.fact(fact::occasion) != "own" &&
           !ends_ignoring_case(setup.request.target(), ".dll");
}

bool starts_itself(const Setup& setup) {
    return setup.package("xunit.v3.runner.inproc.console") ||
           (setup.mode != Mode::vstest && setup.is_application());
}

bool skips_restore(const Setup& setup) {
    return setup.request.find("--no-restore") != nullptr || setup.request.find("--no-build") != nullptr;
}

Fix with_build(const Setup& setup) {
    if (setup.fact(fact::occasion) == "own" || !skips_restore(setup))
        return advice("build it first, or leave out --no-build");
    return run_instead(setup.request.without("--no-build").without("--no-restore").text());
}

Problem not_restored(const Setup& setup) {
    const std::string state = setup.fact(fact::restored);
    if (state.empty() || state == "true" || !skips_restore(setup)) return {};
    return problem(
        rule::build_present, "dotnet test does not know the project for a test project",
        fmt::format("{}, and the command does not restore. Only its packages mark it as a test project",
                    state == "moved" ? fmt::format("the packages of {} are not in the folder that they were "
                                                   "restored to, as after a copy of bin and obj",
                                                   setup.name())
                                     : setup.name() + " is not restored"),
        {with_build(setup)});
}

Problem other_framework(const Setup& setup) {
    const std::string wanted = setup.request.value("--framework");
    if (!setup.is_examined() || wanted.empty() || equal_ignoring_case(wanted, setup.target_name)) return {};
    const std::string all = setup.property("TargetFrameworks");
    return problem(rule::build_present, fmt::format("there is no build for {}", wanted),
                   fmt::format("{} targets only {}", setup.name(), all.empty() ? setup.target_name : all),
                   {run_instead(setup.request.without("--framework").text())});
}

Problem not_built(const Setup& setup) {
    const SourcedFact seen = setup.stalled_by(sign::not_built);
    const std::string built = setup.fact(fact::built);
    const std::string wanted = setup.property("Configuration");
    if (setup.is_examined() ? built == wanted || setup.request.find("--no-build") == nullptr : !seen)
        return {};
    const std::string message = "the test assembly does not exist";
    if (!setup.is_examined()) {
        return problem(
            rule::build_present, message,
            "it was not built, or in another configuration. With --no-build, dotnet test looks for the "
            "Debug build unless it is told otherwise",
            {advice("give dotnet test the same --configuration as dotnet build"), with_build(setup)}, seen);
    }
    const Request other = setup.request.with(Option::of("--configuration", {built}));
    return problem(
        rule::build_present, message,
        fmt::format("the command has --no-build, and {} is not built{}", setup.fact(fact::assembly),
                    built.empty() ? "" : fmt::format(". The build is {}, and not {}", built, wanted)),
        {built.empty() || !is_by_dotnet_test(setup) ? Fix() : run_instead(other.text()), with_build(setup)},
        seen);
}

Problem vstest_refused(const Setup& setup) {
    const SourcedFact seen = setup.stalled_by(sign::vstest_refused);
    const bool is_due = is_by_dotnet_test(setup) && setup.mode <= Mode::bridge && setup.is_application() &&
                        setup.has_new_sdk() &&
                        setup.version("Microsoft.Testing.Platform.MSBuild") >= Version{2};
    // The adapter of another project leaves the platform switched on, which a reference of its own mends.
    if ((!seen && !is_due) || setup.has_idle_test_sdk()) return {};
    const std::string_view own_switch = setup.framework != nullptr ? setup.framework->runner_switch : "";
    const bool was_chosen = !own_switch.empty() && setup.is_true(own_switch) && setup.package(test_sdk);
    return problem(
        rule::runner_fits, "the project refuses the VSTest mode of dotnet test",
        fmt::format("{} runs on Microsoft.Testing.Platform 2, which needs its own mode on SDK 10 and later. "
                    "No global.json in or above the command's folder picks that mode",
                    setup.name()),
        {opt_in(setup), was_chosen ? set_property(setup, own_switch, "false") : Fix()}, seen);
}

Problem not_an_application(const Setup& setup) {
    const SourcedFact seen = setup.is_examined() ? SourcedFact() : setup.stalled_by(sign::mixed_runners);
    const bool is_due = setup.mode == Mode::platform && is_by_dotnet_test(setup) && !setup.is_application() &&
                        setup.fact(fact::packages) == "resolved";
    if (!seen && !is_due) return {};
    const std::vector<Setup> all = setup.siblings();
    const bool alone = std::ranges::none_of(all, &Setup::is_application);
    const Fix back = set_global_json(setup, "test", "runner", "VSTest") + packages_for_vstest(setup) +
                     command_for(setup, Mode::vstest, setup.dialects());
    const std::string named = part_of(seen, "VSTest test runner:\n", "\n");
    std::vector<Fix> fixes = {setup.is_helper() ? set_property(setup, "IsTestProject", "false")
                                                : make_application(setup)};
    if (seen) fixes.push_back(set_global_json(setup, "test", "runner", "VSTest"));
    if (!seen && alone) fixes.insert(fixes.begin(), back);
    return problem(
        rule::runner_fits, "dotnet test does not run the project in this mode",
        fmt::format("global.json picks the runner Microsoft.Testing.Platform for all projects, and {} runs "
                    "only on VSTest",
                    named.empty() ? setup.name() : named),
        std::move(fixes), seen);
}

Problem switched_off(const Setup& setup) {
    if (!equal_ignoring_case(setup.property("IsTestProject"), "false") || setup.mode != Mode::vstest ||
        setup.request.verb != "test")
        return {};
    Finding finding =
        problem(rule::project_testable, passes_over,
                fmt::format("IsTestProject is false in {}, or in a file that it imports", setup.name()),
                {set_property(setup, "IsTestProject", "true") + packages_for_vstest(setup)});
    // Beside projects that run, it was left out on purpose.
    const auto runs = [](const Setup& other) { return other.is_true("IsTestProject"); };
    if (std::ranges::any_of(setup.siblings(), runs)) finding.severity = Severity::note;
    return finding;
}

Problem not_executable(const Setup& setup) {
    const SourcedFact seen = setup.stalled_by(sign::not_executable);

    if (seen || (starts_itself(setup) && setup.is_examined() && setup.property("OutputType") == "Library")) {
        return problem(
            rule::project_testable, "the project cannot be started",
            fmt::format("{} is a library, and its tests need a program of their own", setup.name()),
            {setup.is_helper() && !setup.is_true("IsTestProject")
                 ? advice("reference xunit.v3.extensibility.core, TUnit.Core or the like: it has no tests")
                 : set_property(setup, "OutputType", "Exe")},
            seen);
    }
    const SourcedFact no_host = setup.stalled_by(sign::no_app_host);
    if (!no_host &&
        (!setup.package("xunit.v3.runner.inproc.console") || setup.target.kind != Target::Kind::core ||
         !equal_ignoring_case(setup.property("UseAppHost"), "false")))
        return {};
    return problem(rule::project_testable, "the project cannot be started",
                   "xUnit v3 starts the executable beside the assembly, which UseAppHost=false leaves out",
                   {set_property(setup, "UseAppHost", "true")}, no_host);
}

Problem no_test_sdk(const Setup& setup) {
    const bool is_marked = setup.is_true("IsTestProject") || setup.package("xunit");
    const bool needs_host = setup.target.kind != Target::Kind::framework || !is_marked;
    if (setup.mode != Mode::vstest || !needs_host || !setup.lacks("Microsoft.TestPlatform.TestHost") ||
        setup.package(test_sdk) || (setup.is_application() && setup.fact(fact::occasion) == "own"))
        return {};
    // A text may show only a part of the project.
    if (!setup.is_examined() && !setup.seen(sign::no_host) && !setup.seen(sign::passed_over) &&
        setup.fact(fact::silent).empty())
        return {};
    const bool is_started = is_marked || !is_by_dotnet_test(setup);
    const std::string message = is_started ? "the test host cannot start" : passes_over;
    if (setup.is_application()) {
        const bool has_adapter = setup.framework != nullptr && !setup.framework->adapter.empty();
        return problem(
            rule::runner_fits, message,
            fmt::format(
                "{} is an application of Microsoft.Testing.Platform, and the command uses VSTest, for "
                "which it lacks the package Microsoft.NET.Test.Sdk",
                setup.name()),
            {is_by_dotnet_test(setup) ? opt_in(setup)
                                      : run_instead("dotnet " + typable(setup.request.target())),
             has_adapter ? packages_for_vstest(setup) : Fix()});
    }
    if (setup.is_helper() && is_marked) {
        return problem(
            rule::project_testable, message,
            fmt::format("{} is a library without Microsoft.NET.Test.Sdk, which a package such as xunit marks "
                        "as a test project",
                        setup.name()),
            {set_property(setup, "IsTestProject", "false")});
    }
    if (setup.dialects() == dialect::tunit)
        return problem(rule::project_testable, message,
                       setup.name() + " has TUnit.Core, and lacks the engine in the package TUnit",
                       {make_application(setup) + opt_in(setup)});
    return problem(
        rule::project_testable, message,
        fmt::format("{} lacks the package Microsoft.NET.Test.Sdk, which marks a test project and brings the "
                    "test host",
                    setup.name()),
        {packages_for_vstest(setup)});
}

Problem idle_test_sdk(const Setup& setup) {
    if (setup.mode != Mode::vstest || !setup.has_idle_test_sdk()) return {};
    return problem(
        rule::project_testable, passes_over,
        fmt::format(
            "{} lacks a reference of its own to Microsoft.NET.Test.Sdk, or leaves out its build assets. "
            "Through another project, the package does not mark it as a test project",
            setup.name()),
        {packages_for_vstest(setup)});
}

Problem own_program(const Setup& setup) {
    const std::string file = setup.fact(fact::program);
    if (!file.empty() && starts_itself(setup)) {
        return problem(
            rule::project_testable, "the project's program starts in place of its tests",
            fmt::format(
                "the top-level statements of {} replace the Main that runs the tests (warning CS7022)", file),
            {{.text = "delete " + file, .changes = {{"delete", file}}}});
    }
    const SourcedFact seen = setup.stalled_by(sign::no_answer);
    if (!seen) return {};
    return problem(
        rule::project_testable, "the adapter cannot talk to the test executable",
        "xUnit v3 starts it and reads JSON from its console, and got something else. The project has a Main "
        "or "
        "top-level statements of its own, or writes to the console or changes its encoding as it starts",
        {advice("delete the project's own entry point, and keep module initializers off the console")}, seen);
}

Problem settings_lost(const Setup& setup) {
    const SourcedFact seen = setup.stalled_by(sign::no_settings);
    const std::string file = seen ? part_of(seen, "file '", "'") : setup.fact(fact::lost_settings);
    const bool is_given = setup.request.find("--settings") != nullptr;
    if (file.empty() || (setup.mode != Mode::vstest && !is_given)) return {};
    return problem(
        rule::project_loads, "the runner does not start",
        fmt::format("its settings file {} does not exist. A relative path starts from the {} folder", file,
                    is_given ? "command's" : "project's"),
        {advice(fmt::format("correct the path in {}",
                            is_given ? "--settings" : "--settings or <RunSettingsFilePath>")),
         is_given ? run_instead(setup.request.without("--settings").text()) : Fix()},
        seen);
}

Problem host_missing(const Setup& setup) {
    const SourcedFact seen = setup.stalled_by(sign::no_host);
    if (!seen) return {};
    const std::string path = replaced(part_of(seen, "source(s) '", "'"), "\\", "/");
    const std::string_view file = file_name(path);
    if (contains(path, "/obj/") || contains(path, "/ref/") || file.starts_with("Microsoft.") ||
        file.starts_with("testhost") || contains(file, "TestAdapter")) {
        return problem(
            rule::project_testable, "the test host cannot start",
            fmt::format("the command names {}, which is no test assembly that can run", path),
            {advice("narrow the pattern to the test assemblies in bin, as in  **/bin/*/*/*Tests.dll")}, seen);
    }
    if (setup.package(test_sdk)) {
        return problem(
            rule::build_present, "the test host cannot start",
            "a file that it needs is missing beside the assembly, though the project has "
            "Microsoft.NET.Test.Sdk",
            {advice("delete bin and obj, and build again. Copy the whole output folder, if you copy it")},
            seen);
    }
    return problem(
        rule::project_testable, "the test host cannot start",
        fmt::format("files of the test host are missing beside the assembly, as when {} lacks the package "
                    "Microsoft.NET.Test.Sdk",
                    setup.name()),
        {use_package(setup, test_sdk),
         advice("if it has no tests, set <IsTestProject>false</IsTestProject> in it")},
        seen);
}

Problem passed_over(const Setup& setup) {
    SourcedFact seen = setup.stalled_by(sign::passed_over);
    if (!seen) seen = setup.seen(fact::silent, setup::group::setup);
    // A filter that matches nothing has met a test project.
    if (!seen || setup.is_examined() || setup.seen(platform::fact::no_match, platform::group::run)) return {};
    const bool is_new = contains(seen.text(), "No test projects");
    const std::string unmarked =
        is_new ? "is no application of Microsoft.Testing.Platform, which global.json asks for"
               : "lacks the package Microsoft.NET.Test.Sdk, or sets IsTestProject to false";
    const bool unrestored = skips_restore(setup);
    return problem(
        rule::project_testable, "dotnet test found no test project, and ran nothing",
        unrestored ? "only its restored packages mark a test project, and the command does not restore. So "
                     "the project is not restored here, or it " +
                         unmarked
                   : "it passes over a project that " + unmarked + ". testtape doctor tells which it is",
        {unrestored ? with_build(setup) : Fix(),
         is_new ? make_application(setup) : packages_for_vstest(setup)},
        seen);
}

Problem platform_too_old(const Setup& setup) {
    const auto version = setup.version(testing_platform);
    if (setup.mode != Mode::platform || setup.course != Setup::Course::stalled || !version ||
        *version >= Version{1, 7})
        return {};
    return problem(rule::packages_fit, "dotnet test cannot talk to the test application",
                   fmt::format("it needs Microsoft.Testing.Platform 1.7 or later, and {} has {}",
                               setup.name(), version->text()),
                   {advice("update the packages of the test framework")});
}

Problem wrong_platform(const Setup& setup) {
    const SourcedFact seen = setup.stalled_by(sign::other_platform);
    if (!seen) return {};
    return problem(rule::runtime_installed, "the runner skips the assembly",
                   "it is built for another target framework or architecture than the run's settings name",
                   {advice("take TargetFrameworkVersion and TargetPlatform out of the runsettings, or run "
                           "such assemblies apart")},
                   seen);
}

Problem adapter_silent(const Setup& setup) {
    const SourcedFact seen = setup.seen(platform::fact::no_tests, platform::group::run);
    const auto spoke = [&](std::string_view name) {
        return static_cast<bool>(setup.seen(name, setup::group::hint));
    };
    if (!seen || !setup.fact(fact::packages).empty() || spoke(setup::hint::nunit) ||
        spoke(setup::hint::mstest) || setup.seen(platform::fact::framework, platform::group::run))
        return {};
    return problem(
        rule::tests_ran, "",
        "The usual reason is that the project lacks the adapter of its framework, or has one that is too old "
        "for the framework or too new for the target framework. testtape doctor tells which it is",
        {advice("if so, add or update the package xunit.runner.visualstudio, NUnit3TestAdapter or "
                "MSTest.TestAdapter"),
         advice("the cause may be in the code, such as a class that is not public. To see it, run  testtape "
                "record -- YOUR TEST COMMAND")});
}

Problem output_hidden(const Setup& setup) {
    const SourcedFact seen = setup.stalled_by(sign::output_hidden);
    if (!seen || setup.is_examined()) return {};
    const Request shown = setup.request.with(Option::of("-p:TestingPlatformCaptureOutput=false"));
    return problem(
        rule::suite_loads, "the test application failed, and the text shows no result of it",
        fmt::format("the build keeps its output in {}. The usual reasons are an option that it lacks, and a "
                    "filter that selects no test",
                    part_of(seen, "failed: '", "'")),
        {advice("read that file, or show the output with  " + shown.text())}, seen);
}

}  // namespace

std::span<const Check> project_checks() {
    static constexpr auto all = std::to_array<Check>(
        {not_restored, other_framework, vstest_refused, not_an_application, switched_off, not_executable,
         own_program, no_test_sdk, idle_test_sdk, not_built, settings_lost});
    return all;
}

std::span<const Check> last_checks() {
    static constexpr std::array<Check, 6> all = {host_missing,   passed_over,   platform_too_old,
                                                 wrong_platform, output_hidden, adapter_silent};
    return all;
}

}  // namespace testtape::doctor
