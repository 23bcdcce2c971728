#include "analyzers/dotnet/doctor/request.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "engine/support/shell.hpp"
#include "engine/support/text.hpp"

namespace testtape::doctor {
namespace {

using Values = KnownOption::Values;

constexpr auto option_table = [] {
    using enum Home;
    using enum KnownOption::Values;
    using namespace dialect;
    return std::to_array<KnownOption>({
        {"--configuration", "-c", one, build},
        {"--framework", "-f", one, build, 0, "", "", "the same as --target-framework"},
        {"--runtime", "-r", one, build, 0, "",
         "-property:RuntimeIdentifier={} -property:_CommandLineDefinedRuntimeIdentifier=true"},
        {"--arch", "-a", one, build},
        {"--os", "", one, build},
        {"--verbosity", "-v", one, build, 0, "", "",
         "from normal on, show the build's log, and list each test"},
        {"--environment", "-e", one, build, 0, "", "",
         "a variable for the tests, as NAME=VALUE; may be repeated"},
        {"--property", "-p", one, build, 0, "", "", "a property for MSBuild, as Name=Value; may be repeated"},
        {"--artifacts-path", "", one, build, 0, "", "-property:ArtifactsPath={}"},
        {"--no-build", "", none, build},
        {"--no-restore", "", none, build, 0, "", "", "build without restoring packages first"},
        {"--binaryLogger", "--bl", none, build, 0, "", as_typed},
        {"--maxCpuCount", "-m", none, old_build, 0, "", as_typed},
        {"--nodeReuse", "--nr", none, old_build, 0, "", as_typed},
        {"--warnAsError", "--err", none, old_build, 0, "", as_typed},
        {"--warnNotAsError", "--noErr", none, old_build, 0, "", as_typed},
        {"--warnAsMessage", "--noWarn", none, old_build, 0, "", as_typed},
        {"--restoreProperty", "--rp", none, old_build, 0, "", as_typed},
        {"--fileLogger", "--fl", none, old_build, 0, "", as_typed},
        {"--fileLoggerParameters", "--flp", none, old_build, 0, "", as_typed},
        {"--consoleLoggerParameters", "--clp", none, old_build, 0, "", as_typed},
        {"--noAutoResponse", "--noAutoRsp", none, old_build, 0, "", as_typed},
        {"--lowPriority", "--low", none, old_build, 0, "", as_typed},
        {"--terminalLogger", "--tl", none, old_build},
        {"--interactive", "", none, old_build},
        {"--disable-build-servers", "", none, old_build, 0, "",
         "-nodeReuse:false -property:UseSharedCompilation=false -property:UseRazorBuildServer=false"},
        {"-o", "", one, old_build, 0, "",
         "-property:OutputPath={} -property:_CommandLineDefinedOutputPath=true"},
        {"--nologo", "--no-logo", none, old_build},
        {"--project", "", one, new_build},
        {"--solution", "", one, new_build},
        {"--test-modules", "", one, new_build},
        {"--root-directory", "", one, new_build},
        {"--max-parallel-test-modules", "", one, new_build},
        {"--no-launch-profile", "", none, new_build, 0, "", "NoLaunchProfile"},
        {"--no-launch-profile-arguments", "", none, new_build, 0, "", "NoLaunchProfileArguments"},
        {"--filter", "", one, vstest, mstest | nunit | xunit4, "", "VSTestTestCaseFilter"},
        {"--settings", "-s", one, vstest, mstest | nunit, "", "VSTestSetting",
         "a runsettings file, in place of the project's own"},
        {"--results-directory", "", one, vstest, all, "", "VSTestResultsDirectory",
         "the folder for result files"},
        {"--list-tests", "-t", none, vstest, all, "", "VSTestListTests"},
        {"--logger", "-l", one, vstest, 0, "", "VSTestLogger", "a logger, such as trx; may be repeated"},
        {"--collect", "", one, vstest, 0, "", "VSTestCollect",
         "a data collector, such as 'XPlat Code Coverage'"},
        {"--diag", "-d", one, vstest, 0, "", "VSTestDiag"},
        {"--test-adapter-path", "", one, vstest, 0, "", "VSTestTestAdapterPath"},
        {"--blame", "", none, vstest, 0, "", "VSTestBlame"},
        {"--blame-crash", "", none, vstest, 0, "", "VSTestBlameCrash"},
        {"--blame-crash-collect-always", "", none, vstest, 0, "",
         "VSTestBlameCrashCollectAlways VSTestBlameCrash"},
        {"--blame-crash-dump-type", "", one, vstest, 0, "", "VSTestBlameCrashDumpType VSTestBlameCrash"},
        {"--blame-hang", "", none, vstest, 0, "", "VSTestBlameHang"},
        {"--blame-hang-dump-type", "", one, vstest, 0, "", "VSTestBlameHangDumpType VSTestBlameHang"},
        {"--blame-hang-timeout", "", one, vstest, 0, "", "VSTestBlameHangTimeout VSTestBlameHang",
         "end a host whose test takes this long, such as 5min, with a dump"},
        {"--output", "", one, application, all},
        {"--no-ansi", "", none, application, all},
        {"--no-progress", "", none, application, all},
        {"--diagnostic", "", none, application, all},
        {"--diagnostic-", "", many, application, all},
        {"--timeout", "", one, application, all},
        {"--config-file", "", one, application, all},
        {"--ignore-exit-code", "", one, application, all},
        {"--minimum-expected-tests", "", one, application, all},
        {"--filter-uid", "", many, application, all},
        {"--treenode-filter", "", one, application, tunit},
        {"--filter-", "", many, application, xunit},
        {"--report-xunit-", "", many, application, xunit},
        {"--report-trx", "", none, application, all, "Microsoft.Testing.Extensions.TrxReport"},
        {"--report-trx-", "", one, application, all, "Microsoft.Testing.Extensions.TrxReport"},
        {"--coverage", "", none, application, all, "Microsoft.Testing.Extensions.CodeCoverage"},
        {"--coverage-", "", one, application, all, "Microsoft.Testing.Extensions.CodeCoverage"},
        {"--hangdump", "", none, application, all, "Microsoft.Testing.Extensions.HangDump"},
        {"--hangdump-", "", one, application, all, "Microsoft.Testing.Extensions.HangDump"},
        {"--crashdump", "", none, application, all, "Microsoft.Testing.Extensions.CrashDump"},
        {"--crashdump-", "", one, application, all, "Microsoft.Testing.Extensions.CrashDump"},
        {"--retry-failed-tests", "", one, application, all, "Microsoft.Testing.Extensions.Retry"},
        {"--coverlet", "", none, application, all, "coverlet.MTP"},
        {"--coverlet-", "", many, application, all, "coverlet.MTP"},
    });
}();

/// Of a name with a slash, one dash or two, in any letter case. Empty if the table does not have it.
std::string_view known_name(std::string_view name) {
    const auto bare = [](std::string_view text) {
        return text.substr(std::min(text.find_first_not_of("-/"), text.size()));
    };
    const auto* found = std::ranges::find_if(option_table, [&](const KnownOption& each) {
        return equal_ignoring_case(bare(name), bare(each.name)) ||
               (!each.alias.empty() && equal_ignoring_case(bare(name), bare(each.alias)));
    });
    return found != option_table.end() ? found->name : "";
}

/// MSBuild's switches may start with a slash, as paths do.
bool names_option(std::string_view word) {
    if (!word.starts_with('/')) return word.starts_with('-');
    return word.find(':') < word.find('/', 1) || word == "/nologo" ||
           Option::of(std::string(known_name(word))).known().meaning == as_typed;
}

std::string long_name(const std::string& name) {
    if (const std::string_view known = known_name(name); !known.empty()) return std::string(known);
    return name.starts_with("--") ? name : (name.size() == 2 ? "-" : "--") + name.substr(1);
}

}  // namespace

std::span<const KnownOption> known_options() { return option_table; }

Option take_option(std::span<const std::string>& words) {
    const std::string& first = words.front();
    words = words.subspan(1);
    if (!names_option(first)) return {.values = {first}, .words = {first}};

    const std::size_t mark = first.find_first_of(":=");
    Option option{.name = long_name(first.substr(0, mark)), .words = {first}};
    if (mark != npos) option.values = {first.substr(mark + 1)};
    const Values wanted = option.name.starts_with("--") || option.known().home != Home::unknown
                              ? option.known().values
                              : Values::none;
    const auto is_value = [&](const std::string& word) {
        if (wanted == Values::one) return option.values.empty() && !word.starts_with("--");
        return wanted == Values::many && mark == npos && !names_option(word) && !is_project_name(word);
    };
    for (; !words.empty() && is_value(words.front()); words = words.subspan(1)) {
        option.values.push_back(words.front());
        option.words.push_back(words.front());
    }
    // The two modes give this name to different options.
    if (option.name == "--output" && !is_one_of(upper_cased(option.value()), {"DETAILED", "NORMAL"}))
        option.name = "-o";
    return option;
}

bool is_project_name(std::string_view word) {
    const std::string_view ending = word.substr(std::min(word.rfind('.'), word.size()));
    return ends_ignoring_case(ending, "proj") || is_one_of(ending, {".sln", ".slnx", ".slnf"});
}

Option Option::of(std::string name, std::vector<std::string> values) {
    Option option{.name = std::move(name), .values = std::move(values)};
    option.words = option.values;
    if (!option.name.empty()) option.words.insert(option.words.begin(), option.name);
    return option;
}

const KnownOption& Option::known() const {
    static constexpr KnownOption stranger;
    const auto* found = std::ranges::find_if(option_table, [&](const KnownOption& each) {
        return each.name.ends_with('-') ? name.starts_with(each.name) : name == each.name;
    });
    return found != option_table.end() ? *found : stranger;
}

bool Option::is_filter() const { return name.starts_with("--filter") || name == "--treenode-filter"; }

bool Option::is_setting() const { return name.empty() && after_dashes && contains(value(), "="); }

Request Request::parse(std::span<const std::string> words) {
    if (words.empty()) return {};
    const bool by_dotnet = words.size() > 1 && starts_ignoring_case(file_name(words[0]), "dotnet");
    const std::size_t first = !by_dotnet ? 1 : words[1] == "exec" && words.size() > 2 ? 3 : 2;
    Request request{.start = {words.begin(), words.begin() + static_cast<std::ptrdiff_t>(first)},
                    .verb = words[first - 1]};
    if (by_dotnet) request.start.front() = "dotnet";
    if (starts_ignoring_case(file_name(request.verb), "vstest.console")) request.verb = "vstest";
    if (!is_one_of(request.verb, {"test", "vstest", "run"})) request.verb = "application";

    bool dashes = false;
    for (words = words.subspan(first); !words.empty();) {
        if (words.front() == "--") {
            dashes = true;
            words = words.subspan(1);
        } else {
            request.options.emplace_back(take_option(words)).after_dashes = dashes;
        }
    }
    return request;
}

const Option* Request::find(std::string_view name) const {
    const auto found = std::ranges::find(options, name, &Option::name);
    return found != options.end() ? &*found : nullptr;
}

std::string Request::value(std::string_view name) const {
    const Option* option = find(name);
    return option != nullptr ? option->value() : "";
}

std::string Request::target() const {
    if (verb == "application") return start.back();
    for (const std::string_view name : {"--project", "--solution", "--test-modules", ""}) {
        if (const Option* option = find(name); option != nullptr && !option->after_dashes)
            return option->value();
    }
    return "";
}

Request Request::without(std::string_view name) const {
    Request rest = *this;
    std::erase_if(rest.options,
                  [&](const Option& option) { return option.name == name && !option.is_setting(); });
    return rest;
}

Request Request::with(const Option& option) const {
    Request changed = without(option.name);
    changed.options.push_back(option);
    return changed;
}

std::string Request::text() const {
    std::vector<std::string> words = start;
    for (const bool after_dashes : {false, true}) {
        if (after_dashes && std::ranges::any_of(options, &Option::after_dashes)) words.emplace_back("--");
        for (const Option& option : options) {
            if (option.after_dashes == after_dashes)
                words.insert(words.end(), option.words.begin(), option.words.end());
        }
    }
    std::ranges::transform(words, words.begin(), typable);
    return fmt::to_string(fmt::join(words, " "));
}

}  // namespace testtape::doctor
