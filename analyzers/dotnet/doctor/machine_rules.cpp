#include <fmt/format.h>

#include <algorithm>

#include "analyzers/dotnet/doctor/rules.hpp"
#include "analyzers/redaction/vocabulary.hpp"
#include "engine/support/slices.hpp"
#include "schemas/platform.hpp"

namespace testtape::doctor {
namespace {

constexpr const char* cannot_start = "the tests cannot start on this machine";

/// A variable of the command's own may have found it a runtime that is not known here.
bool host_may_fail(const Setup& setup) {
    return setup.is_examined() && setup.course <= Setup::Course::stalled && !setup.is_true("SelfContained") &&
           !setup.seen(platform::fact::no_tests, platform::group::run) &&
           !setup.seen(platform::fact::framework, platform::group::run);
}

bool has_host(const Setup& setup, std::string_view name) {
    return redaction::is_listed(name, setup.fact(fact::hosts));
}

Problem cannot_run(const Setup& setup) {
    if (setup.target.kind == Target::Kind::standard) {
        return problem(rule::project_testable, "the tests have nothing to run on",
                       fmt::format("{} targets {}, which is a set of interfaces and no runtime", setup.name(),
                                   setup.target_name),
                       {retarget(setup)});
    }
    const SourcedFact seen = setup.stalled_by(sign::no_mono);
    const bool can_run = has_host(setup, "mono") || has_host(setup, "windows");
    if (!seen && (setup.target.kind != Target::Kind::framework || !host_may_fail(setup) || can_run))
        return {};
    return problem(
        rule::runtime_installed, cannot_start,
        fmt::format("{} targets the .NET Framework, which needs Windows or Mono, and Mono is not installed",
                    setup.name()),
        {retarget(setup), advice("install Mono, or test this target framework on Windows")}, seen);
}

Finding runtime_problem(const Setup& setup, std::string_view name, Version wanted,
                        std::optional<Version> found, const SourcedFact& seen) {
    const std::string cause =
        fmt::format("{} needs the runtime {} {}, which is not installed{}", setup.name(), name, wanted.text(),
                    found ? ". The nearest here is " + found->text() : "");
    if (name.ends_with("WindowsDesktop.App") && setup.is_examined() && !has_host(setup, "windows"))
        return problem(rule::runtime_installed, cannot_start, cause,
                       {advice("run them on Windows, which alone has that runtime")}, seen);
    const Fix install = advice(fmt::format("install the {} {}.{} runtime from https://dot.net/download",
                                           contains(name, "AspNetCore") ? "ASP.NET Core"
                                           : contains(name, "Desktop")  ? ".NET Desktop"
                                                                        : ".NET",
                                           wanted.major, wanted.minor));
    if (!(found > wanted)) return problem(rule::runtime_installed, cannot_start, cause, {install}, seen);
    return problem(rule::runtime_installed, cannot_start, cause,
                   {install, retarget(setup, found), set_property(setup, "RollForward", "Major")}, seen);
}

Problem runtime_missing(const Setup& setup) {
    const SourcedFact seen = setup.stalled_by(sign::no_runtime);
    if (const auto wanted = Version::parse(part_of(seen, "', version '", "'"))) {
        std::optional<Version> found;
        for (const std::string& line : lines_of(seen.text())) {
            const auto listed = contains(line, " at [") ? Version::parse(before(line, " ")) : std::nullopt;
            if (listed && (!found || *found < *wanted)) found = listed;
        }
        const std::string_view start = before(seen.text(), "', version '");
        return runtime_problem(setup, start.substr(start.rfind('\'') + 1), *wanted, found, seen);
    }
    if (setup.target.kind != Target::Kind::core || !host_may_fail(setup)) return {};
    const Version wanted = setup.target.version;
    for (const auto& [name, stated] : setup.all_of(setup::group::runtime)) {
        const auto found = Version::parse(stated.text);
        const bool rolls = ends_ignoring_case(setup.property("RollForward"), "Major");
        if (found < wanted || (!rolls && found->major != wanted.major))
            return runtime_problem(setup, name, wanted, found, {});
    }
    return {};
}

Problem architecture_missing(const Setup& setup) {
    const SourcedFact seen = setup.stalled_by(sign::no_architecture);
    const std::string asked = setup.request.value("--arch") + setup.request.value("--runtime");
    const std::string wanted = seen            ? part_of(seen, "host for the '", "'")
                               : asked.empty() ? setup.property("PlatformTarget")
                                               : asked.substr(asked.rfind('-') + 1);
    const bool is_foreign = is_one_of(wanted, {"x86", "x64", "arm", "arm64"}) && !has_host(setup, wanted);
    if (!seen && (!is_foreign || setup.target.kind != Target::Kind::core || !host_may_fail(setup))) return {};
    return problem(
        rule::runtime_installed, cannot_start,
        fmt::format("they are to run on the architecture {}, by {}, and no .NET for that is installed",
                    wanted, !asked.empty() ? "the command" : "PlatformTarget or the runsettings"),
        {asked.empty() ? set_property(setup, "PlatformTarget", "AnyCPU")
                       : run_instead(setup.request.without("--arch").without("--runtime").text()),
         advice(fmt::format("install .NET for {}, and set DOTNET_ROOT_{} to its folder", wanted,
                            upper_cased(wanted)))},
        seen);
}

Problem root_unknown(const Setup& setup) {
    const SourcedFact seen = setup.stalled_by(sign::no_dotnet);
    if (!seen) return {};
    return problem(
        rule::runtime_installed, cannot_start,
        "the test executable does not find .NET, which is installed in an unusual folder or not at all",
        {advice("set DOTNET_ROOT to the folder of dotnet, which  dotnet --info  shows")}, seen);
}

}  // namespace

std::span<const Check> machine_checks() {
    static constexpr std::array<Check, 4> all = {cannot_run, architecture_missing, runtime_missing,
                                                 root_unknown};
    return all;
}

}  // namespace testtape::doctor
