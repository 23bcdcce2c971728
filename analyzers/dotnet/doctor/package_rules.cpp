#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analyzers/dotnet/doctor/rules.hpp"
#include "engine/support/shell.hpp"
#include "engine/support/slices.hpp"
#include "schemas/platform.hpp"

namespace testtape::doctor {
namespace {

constexpr const char* finds_none = "VSTest finds no test";

/// The sign, if the exception is about one of these.
SourcedFact unloadable(const Setup& setup, std::initializer_list<std::string_view> names) {
    const SourcedFact seen = setup.stalled_by(sign::unloadable);
    const auto is_named = [&](std::string_view name) { return contains(line_of(seen), name); };
    return seen && std::ranges::any_of(names, is_named) ? seen : SourcedFact();
}

std::string with_version(const Setup& setup, std::string_view package) {
    return std::string(trim(fmt::format("{} {}", package, setup.package(package).value_or(""))));
}

bool needs_adapter(const Setup& setup) {
    return setup.mode == Mode::vstest && setup.framework != nullptr && !setup.framework->adapter.empty() &&
           setup.package(test_sdk) && !setup.is_helper();
}

/// The command or the project may bring one that is not known here.
bool may_have_another_adapter(const Setup& setup) {
    const auto is_adapter = [&](const auto& package) {
        return !contains(setup::adapters, package.first) && package.first != "NUnitTestAdapter" &&
               (contains(package.first, "TestAdapter") ||
                contains(upper_cased(package.first), "VISUALSTUDIO"));
    };
    return setup.request.find("--test-adapter-path") != nullptr ||
           !setup.property("VSTestTestAdapterPath").empty() ||
           (setup.course == Setup::Course::unknown &&
            std::ranges::any_of(setup.all_of(setup::group::package), is_adapter));
}

Problem no_adapter(const Setup& setup) {
    const bool is_shown = setup.is_examined() || setup.course == Setup::Course::empty ||
                          setup.seen(platform::fact::no_tests, platform::group::run);
    if (!is_shown || !needs_adapter(setup) || !setup.lacks(setup.framework->adapter) ||
        may_have_another_adapter(setup))
        return {};
    const bool is_nunit_2 =
        setup.framework->dialect == dialect::nunit && setup.version("NUnit").value_or(Version{3}).major < 3;
    if (is_nunit_2 && setup.package("NUnitTestAdapter")) return {};
    return problem(
        rule::packages_fit, finds_none,
        fmt::format("{} has tests of {}, and lacks their adapter, the package {}", setup.name(),
                    setup.framework->name, is_nunit_2 ? "NUnitTestAdapter" : setup.framework->adapter),
        {(is_nunit_2 ? use_package(setup, "NUnit", "3.14.0") : Fix()) +
         use_package(setup, setup.framework->adapter)});
}

Problem adapter_too_old(const Setup& setup) {
    const auto adapter = needs_adapter(setup) ? setup.version(setup.framework->adapter) : std::nullopt;
    if (!adapter) return {};
    const auto nunit = setup.framework->dialect == dialect::nunit ? setup.version("NUnit") : std::nullopt;
    const nunit::Release* release = nunit::release_at(*adapter);
    const bool for_nunit =
        nunit >= Version{4} && (release == nullptr || !release->has(nunit::Trait::loads_nunit_4));
    const bool for_xunit = setup.framework->dialect == dialect::xunit3 && adapter->major < 3;
    const bool is_nunit_2 = nunit && nunit->major < 3 && !setup.package("NUnitTestAdapter");
    if (!for_nunit && !for_xunit && !is_nunit_2) return {};
    return problem(
        rule::packages_fit, finds_none,
        fmt::format("the adapter {} is too {} to load the tests of {}",
                    with_version(setup, setup.framework->adapter), is_nunit_2 ? "new" : "old",
                    for_xunit ? "xUnit v3" : with_version(setup, "NUnit")),
        {is_nunit_2 ? use_package(setup, "NUnit", "3.14.0") : use_package(setup, setup.framework->adapter)});
}

/// NuGet falls back on the .NET Framework's build of a package, and only warns.
Problem adapter_for_other_target(const Setup& setup) {
    const SourcedFact seen = setup.stalled_by(sign::fallback);
    const std::string name = seen                   ? part_of(seen, "Package '", " ")
                             : needs_adapter(setup) ? std::string(setup.framework->adapter)
                                                    : "";
    const Stated* given = setup.is_examined() ? setup.facts->fact(setup::group::adapter, name) : nullptr;
    const bool fell_back = given != nullptr && setup.target.kind == Target::Kind::core &&
                           Target::parse(given->text).kind == Target::Kind::framework;
    if (setup.target.kind == Target::Kind::standard || may_have_another_adapter(setup)) return {};
    if (given != nullptr && given->text.empty() && !setup.has_idle_test_sdk()) {
        return problem(
            rule::packages_fit, finds_none,
            fmt::format("{} is not copied beside the assembly: it has no build for {}, or its build assets "
                        "are left out, or only another project references it",
                        with_version(setup, name), setup.target_name),
            {use_package(setup, name) +
             advice("take ExcludeAssets off that reference, and keep build in its IncludeAssets")});
    }
    if (!fell_back && (!seen || setup.is_examined() || setup.course != Setup::Course::stalled)) return {};
    Setup own = setup;
    if (seen && setup.target_name.empty())
        own.target = Target::parse(part_of(seen, "target framework '", "'"));
    return problem(
        rule::packages_fit, finds_none,
        fmt::format("{} has no build for {}, so NuGet took that for the .NET Framework (NU1701), which "
                    "cannot be loaded",
                    seen ? part_of(seen, "Package '", "'") : with_version(setup, name),
                    setup.target_name.empty() ? "the project's target framework" : setup.target_name),
        // A build does not replace the adapter with an older file.
        {use_package(own, name) +
             run_first(std::string(trim("dotnet clean " + (setup.file.empty() ? "" : typable(setup.file))))),
         retarget(setup)},
        seen);
}

Problem mstest_mismatch(const Setup& setup) {
    constexpr std::string_view adapter = "MSTest.TestAdapter";
    constexpr std::string_view framework = "MSTest.TestFramework";
    const SourcedFact seen = unloadable(
        setup, {"TestPlatform.TestFramework", framework, adapter, "MSTestAdapter.", "TestTools.UnitTesting"});
    const auto of_adapter = setup.version(adapter);
    const auto of_framework = setup.version(framework);
    const std::string message = "MSTest's adapter cannot work with its framework";
    if (!of_adapter || !of_framework || of_adapter == of_framework) {
        if (!seen) return {};
        return problem(
            rule::packages_fit, message,
            "it needs a part that is missing, as when the packages MSTest.TestAdapter and "
            "MSTest.TestFramework "
            "differ in version, or another project of the run has other versions of them",
            {advice("give MSTest.TestAdapter and MSTest.TestFramework the same version in all projects, or "
                    "reference only the package MSTest")},
            seen);
    }
    const bool is_near = of_adapter->major == of_framework->major && of_adapter->minor == of_framework->minor;
    const bool has_stalled = seen || setup.course == Setup::Course::stalled;
    if (setup.dialects() != dialect::mstest ||
        (!has_stalled && (is_near || setup.course != Setup::Course::unknown)))
        return {};
    const bool lags = of_adapter < of_framework;
    Finding finding = problem(
        rule::packages_fit, message,
        fmt::format("{} is {} than {}, and the two must have the same version", with_version(setup, adapter),
                    lags ? "older" : "newer", with_version(setup, framework)),
        {use_package(setup, lags ? adapter : framework,
                     setup.package(lags ? framework : adapter).value_or(""))},
        seen);
    // Earlier releases mostly get on with each other.
    if (!has_stalled && std::max(*of_adapter, *of_framework) < Version{3, 8}) {
        finding.severity = Severity::warning;
        finding.message = "MSTest's adapter may fail with its framework";
    }
    return finding;
}

/// NuGet gives the project the newest platform that any package asks for.
Problem platform_mismatch(const Setup& setup) {
    const SourcedFact seen = unloadable(setup, {"Microsoft.Testing."});
    const Statements wishes = setup.all_of(setup::group::platform);
    const auto is_framework = [&](const auto& wish) {
        return setup.framework != nullptr && !contains(wish.first, "Logger") &&
               starts_ignoring_case(wish.first, before(setup.framework->packages[1], "."));
    };
    const auto own = std::ranges::find_if(wishes, is_framework);
    const Version wanted =
        own != wishes.end() ? Version::parse(own->second.text).value_or(Version()) : Version();
    std::vector<std::string> strangers;
    Fix fix;
    for (const auto& [name, asked] : own != wishes.end() ? wishes : Statements()) {
        const Version version = Version::parse(asked.text).value_or(wanted);
        const bool is_suspect =
            seen || (setup.course == Setup::Course::stalled && version.major != wanted.major);
        const bool fails = version.major > wanted.major ||
                           (is_suspect && (version.major < wanted.major || version > wanted));
        if (!fails || setup.mode == Mode::vstest) continue;
        strangers.push_back(fmt::format("{} for {}", with_version(setup, name), asked.text));
        const std::string fits = extension_version(name, own->second.text);
        fix = fix + (fits.empty() ? advice(fmt::format("use a release of {} for version {} of the platform",
                                                       name, wanted.major))
                                  : use_package(setup, name, fits));
    }
    if (strangers.empty() && !seen) return {};
    const std::string message = "the test application fails as it starts";
    if (strangers.empty()) {
        return problem(
            rule::packages_fit, message,
            "its packages are built for different versions of Microsoft.Testing.Platform, and NuGet gives "
            "all "
            "of them the newest. testtape doctor names the package",
            {advice("update the test framework, or for xUnit use xunit.v3.mtp-v2"),
             advice("keep the Microsoft.Testing.Extensions packages at 1.x, and CodeCoverage at 18.0.4")},
            seen);
    }
    return problem(
        rule::packages_fit, message,
        fmt::format(
            "its packages are built for different versions of Microsoft.Testing.Platform: {} for {}, and {}",
            with_version(setup, own->first), own->second.text, fmt::join(strangers, ", ")),
        {fix}, seen);
}

Problem no_driver(const Setup& setup) {
    const SourcedFact seen = setup.stalled_by(sign::no_driver);
    if (!seen || (setup.is_examined() && !contains(line_of(seen), "Unknown framework"))) return {};
    return problem(rule::packages_fit, finds_none,
                   contains(line_of(seen), "Unknown framework")
                       ? "this version of NUnit3TestAdapter does not know the runtime's version"
                       : "NUnit3TestAdapter has no driver for the assembly, as when it is older than 4.5 and "
                         "NUnit is 4 or later",
                   {use_package(setup, "NUnit3TestAdapter")}, seen);
}

Problem host_too_old(const Setup& setup) {
    const SourcedFact seen = unloadable(setup, {"TestPlatform.ObjectModel", "TestPlatform.CoreUtilities",
                                                "TestPlatform.PlatformAbstractions"});
    if (!seen) return {};
    return problem(rule::packages_fit, "the adapter cannot work with the test host",
                   fmt::format("it needs another version of the test platform than {} brings",
                               with_version(setup, test_sdk)),
                   {use_package(setup, test_sdk) + advice("update the adapter too")}, seen);
}

Problem extension_mismatch(const Setup& setup) {
    const SourcedFact seen =
        unloadable(setup, {"Xunit.v3.", "Xunit.Sdk.", "NUnit.Framework.", "TUnit.Core."});
    if (!seen) return {};
    return problem(rule::packages_fit, "a package cannot work with the test framework",
                   "it is built for another version of the framework: " + line_of(seen),
                   {advice("update the package that is first on the stack, or go back to the framework's "
                           "version that it is for")},
                   seen);
}

}  // namespace

std::span<const Check> package_checks() {
    static constexpr std::array<Check, 8> all = {no_adapter,      adapter_too_old,   adapter_for_other_target,
                                                 mstest_mismatch, platform_mismatch, no_driver,
                                                 host_too_old,    extension_mismatch};
    return all;
}

}  // namespace testtape::doctor
