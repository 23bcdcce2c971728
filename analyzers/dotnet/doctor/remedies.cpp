#include "analyzers/dotnet/doctor/remedies.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/support/shell.hpp"
#include "engine/support/text.hpp"

namespace testtape::doctor {
namespace {

/// Releases that run on .NET 8, on .NET 6 or .NET Framework 4.6.2, and on what is older.
struct Releases {
    std::string_view package;
    std::array<std::string_view, 3> versions;
};

constexpr auto releases = std::to_array<Releases>({
    {test_sdk, {"18.0.1", "17.11.1", "17.3.2"}},
    {"xunit.runner.visualstudio", {"3.1.5", "2.8.2", "2.4.3"}},
    {"NUnit3TestAdapter", {"6.1.0", "5.2.0", "4.2.1"}},
    {"MSTest.TestAdapter", {"3.11.1", "3.6.4", "2.2.10"}},
    {"coverlet.collector", {"6.0.4", "6.0.4", "6.0.4"}},
});

Fix edit(std::string text, std::string_view file, std::string_view key, std::string_view value) {
    Fix fix{.text = std::move(text)};
    if (!file.empty()) fix.changes = {{fmt::format("{}#{}", file, key), std::string(value)}};
    return fix;
}

}  // namespace

std::string extension_version(std::string_view name, const std::string& platform) {
    const auto version = Version::parse(platform);
    if (!version || !name.starts_with("Microsoft.Testing.")) return "";
    if (!name.ends_with(".CodeCoverage")) return platform;
    return version >= Version{2} ? "18.1.0" : version >= Version{1, 8} ? "18.0.4" : "17.14.2";
}

std::string fitting_version(const Setup& setup, std::string_view name) {
    if (name.starts_with("Microsoft.Testing."))
        return extension_version(name, setup.package(testing_platform).value_or(""));
    if (name == "MSTest.TestAdapter" && setup.version("MSTest.TestFramework"))
        return setup.package("MSTest.TestFramework").value_or("");

    const auto* row = std::ranges::find(releases, name, &Releases::package);
    const auto [kind, version] = setup.target;
    if (row == releases.end() || kind == Target::Kind::unknown) return "";
    const bool is_core = kind != Target::Kind::framework;
    if (version >= (is_core ? Version{8} : Version{4, 7, 2})) return std::string(row->versions[0]);
    if (version < (is_core ? Version{6} : Version{4, 6, 2})) return std::string(row->versions[2]);
    // The only adapter for both xUnit v3 and .NET 6.
    return setup.package("xunit.v3.common") && name.starts_with("xunit") ? "3.0.2"
                                                                         : std::string(row->versions[1]);
}

Fix operator+(Fix first, const Fix& second) {
    if (second.text.empty() || contains(first.text, second.text)) return first;
    first.text += (first.text.empty() ? "" : "; then ") + second.text;
    for (const Field& change : second.changes) {
        const auto same = std::ranges::find(first.changes, change.name, &Field::name);
        if (same == first.changes.end()) {
            first.changes.push_back(change);
        } else {
            same->value = change.name == "run" ? same->value + " && " + change.value : change.value;
        }
    }
    return first;
}

Fix advice(std::string text) { return {.text = std::move(text)}; }

Fix run_first(const std::string& command) {
    return {.text = "run  " + command, .changes = {{"run", command}}};
}

Fix run_instead(const std::string& command) {
    return {.text = "test with  " + command, .changes = {{"command", command}}};
}

Fix set_property(const Setup& setup, std::string_view name, std::string_view value) {
    return edit(fmt::format("set <{0}>{1}</{0}> in {2}", name, value, setup.name()), setup.file, name, value);
}

Fix set_global_json(const Setup& setup, std::string_view section, std::string_view name,
                    std::string_view value) {
    const bool is_named = setup.seen(sign::no_sdk) || setup.seen(sign::mixed_runners);
    const std::string file =
        setup.fact(fact::global_json).empty() && is_named ? "global.json" : setup.fact(fact::global_json);
    const std::string entry = fmt::format(R"("{}": {{ "{}": "{}" }})", section, name, value);
    return edit(file.empty() ? fmt::format("put {{ {} }} in a global.json beside the solution", entry)
                             : fmt::format("set {} in {}", entry, file),
                file.empty() ? "global.json" : file, fmt::format("{}.{}", section, name), value);
}

Fix retarget(const Setup& setup, std::optional<Version> installed) {
    if (!installed) installed = Version::parse(setup.fact(fact::sdk));
    if (!installed) return advice("set a <TargetFramework> whose runtime is installed, such as net10.0");
    const std::string name = fmt::format("net{}.{}", installed->major, installed->minor);
    const std::string others = setup.property("TargetFrameworks");
    if (others.empty()) return set_property(setup, "TargetFramework", name);
    if (!contains(others, name)) return set_property(setup, "TargetFrameworks", name);
    return run_instead(setup.request.with(Option::of("--framework", {name})).text());
}

Fix set_version(std::string_view file, std::string_view package, std::string_view version) {
    return edit(fmt::format(R"(set Version="{}" for {} in {})", version, package, file), file, package,
                version);
}

Fix use_package(const Setup& setup, std::string_view name, std::string version) {
    const std::string& file = setup.file;
    const std::string pin = setup.fact(name, setup::group::pin);
    // The version that central package management has for it is the user's choice.
    const bool is_chosen = version.empty() && !pin.empty() && !setup.package(name);
    // A reference of its own must not be older than what another project gives it.
    if (version.empty() && pin.empty() && setup.has_idle_test_sdk())
        version = setup.package(name).value_or("");
    if (version.empty() && !is_chosen) version = fitting_version(setup, name);
    if (!pin.empty() && pin != file && !is_chosen && !version.empty() && setup.package(name))
        return set_version(pin, name, version);
    return run_first(fmt::format("dotnet add {}package {}{}", file.empty() ? "" : typable(file) + " ",
                                 typable(name), version.empty() ? "" : " --version " + typable(version)));
}

Fix packages_for_vstest(const Setup& setup) {
    Fix fix = setup.package(test_sdk) && !setup.has_idle_test_sdk() ? Fix() : use_package(setup, test_sdk);
    const std::string_view adapter = setup.framework != nullptr ? setup.framework->adapter : "";
    const bool is_idle = setup.has_idle_test_sdk() && setup.fact(adapter, setup::group::adapter).empty();
    return !adapter.empty() && (is_idle || setup.lacks(adapter)) ? fix + use_package(setup, adapter) : fix;
}

Fix make_application(const Setup& setup) {
    if (setup.is_application()) return {};
    if (setup.framework == nullptr) {
        return advice(fmt::format(
            "set <EnableMSTestRunner> or <EnableNUnitRunner> to true, and <OutputType> to Exe, in {}",
            setup.name()));
    }
    const TestFramework& framework = *setup.framework;
    if (framework.dialect == dialect::tunit)
        return use_package(setup, "TUnit", setup.package("TUnit.Core").value_or(""));
    if (framework.runner_switch.empty())
        return advice(fmt::format(
            "replace the xUnit packages of {} with xunit.v3, and set <OutputType>Exe</OutputType>",
            setup.name()));
    // These are the first to have a platform that the mode can talk to.
    const bool of_mstest = framework.dialect == dialect::mstest;
    Fix fix;
    if (setup.version(framework.adapter) < (of_mstest ? Version{3, 9} : Version{5, 2})) {
        if (of_mstest) fix = use_package(setup, "MSTest.TestFramework", "3.11.1");
        fix = fix + use_package(setup, framework.adapter, of_mstest ? "3.11.1" : "5.2.0");
    }
    return fix + set_property(setup, framework.runner_switch, "true") +
           set_property(setup, "OutputType", "Exe");
}

Fix command_for(const Setup& setup, Mode mode, unsigned dialect) {
    const Translation translated = translate(setup.request, mode, dialect);
    if (translated.lost_filter) {
        return advice(
            mode == Mode::vstest || (dialect & (dialect::mstest | dialect::nunit)) != 0
                ? "write the filter as in --filter " + typable("FullyQualifiedName~Basket&Category!=Slow")
            : dialect == dialect::tunit
                ? "write the filter as --treenode-filter " +
                      typable("/*/NAMESPACE/CLASS/METHOD[Category=VALUE]")
                : "write the filter as --filter-query " + typable("/*/NAMESPACE/CLASS/METHOD[TRAIT=VALUE]"));
    }
    Fix fix;
    for (const std::string_view package : translated.packages) {
        if (!setup.package(package) &&
            (dialect != dialect::tunit || setup.is_examined() || contains(package, "Dump")))
            fix = fix + use_package(setup, package);
    }
    if (translated.request.text() != setup.request.text()) fix = fix + run_instead(translated.request.text());
    if (!translated.remarks.empty()) fix.text += fmt::format("   ({})", fmt::join(translated.remarks, "; "));
    return fix;
}

std::vector<Fix> commands_for(const Setup& setup, Mode mode) {
    constexpr auto candidates = std::to_array<std::pair<unsigned, std::string_view>>(
        {{dialect::mstest, "MSTest or NUnit"}, {dialect::xunit3, "xUnit v3"}, {dialect::tunit, "TUnit"}});
    std::vector<Fix> fixes;
    if (setup.framework != nullptr || mode == Mode::vstest)
        fixes = {command_for(setup, mode, setup.dialects())};
    if (!fixes.empty()) return fixes;
    const std::string common = command_for(setup, mode, dialect::mstest).text;
    const auto agrees = [&](const auto& each) { return command_for(setup, mode, each.first).text == common; };
    if (std::ranges::all_of(candidates, agrees)) return {command_for(setup, mode, dialect::mstest)};
    for (const auto& [dialect, name] : candidates) {
        Fix& fix = fixes.emplace_back(command_for(setup, mode, dialect));
        if (!fix.text.empty()) fix.text = fmt::format("for {}, {}", name, fix.text);
    }
    return fixes;
}

Fix opt_in(const Setup& setup) {
    if (!setup.has_new_sdk())
        return set_property(setup, "TestingPlatformDotnetTestSupport", "true") +
               command_for(setup, Mode::bridge, setup.dialects());
    Fix fix = set_global_json(setup, "test", "runner", testing_platform);
    for (const Setup& other : setup.is_examined() ? setup.siblings() : std::vector<Setup>()) {
        if (other.is_true("IsTestProject")) fix = fix + make_application(other);
    }
    return fix + command_for(setup, Mode::platform, setup.dialects());
}

}  // namespace testtape::doctor
