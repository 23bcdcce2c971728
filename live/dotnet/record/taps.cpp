#include "live/dotnet/record/taps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <initializer_list>
#include <set>
#include <span>

#include "engine/contracts/error.hpp"
#include "engine/support/slices.hpp"
#include "engine/support/text.hpp"
#include "live/dotnet/doctor/examination.hpp"
#include "live/dotnet/dumps.hpp"
#include "live/dotnet/record/ancestry.hpp"
#include "live/dotnet/record/dump_claim.hpp"
#include "live/dotnet/record/sdk_version.hpp"
#include "live/dotnet/run/application_options.hpp"
#include "live/os/conventions.hpp"
#include "live/os/disk.hpp"
#include "live/os/system.hpp"
#include "recorder/dotnet/assembly.hpp"
#include "recorder/vstest/parameters.hpp"
#include "recorder/vstest/run_settings.hpp"
#include "replay/nunit/releases.hpp"
#include "schemas/vstest.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;
using Kind = Note::Kind;

constexpr const char* log_switch_variable = "TESTINGPLATFORM_DIAGNOSTIC";
constexpr const char* log_folder_variable = "TESTINGPLATFORM_DIAGNOSTIC_OUTPUT_DIRECTORY";
constexpr const char* writing_variable = "TESTINGPLATFORM_DIAGNOSTIC_SYNCHRONOUS_WRITE";
constexpr const char* old_writing_variable = "TESTINGPLATFORM_DIAGNOSTIC_FILELOGGER_SYNCHRONOUSWRITE";
constexpr const char* settings_text_variable = "TESTINGPLATFORM_EXPERIMENTAL_VSTEST_RUNSETTINGS";
constexpr const char* settings_file_variable = "TESTINGPLATFORM_VSTESTBRIDGE_RUNSETTINGS_FILE";

/// The value of an option: the next word, or the rest of its own after a colon or an equals sign.
struct Value {
    std::string* word = nullptr;
    std::size_t start = 0;

    [[nodiscard]] std::string text() const { return word != nullptr ? word->substr(start) : ""; }
};

Value value_of(std::span<std::string> words, std::initializer_list<std::string_view> names) {
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::size_t end = words[i].find_first_of(":=");
        const auto is_it = [&](std::string_view name) {
            return equal_ignoring_case(words[i].substr(0, end), name);
        };
        if (!std::ranges::any_of(names, is_it)) continue;
        if (end != std::string::npos) return {&words[i], end + 1};
        if (i + 1 < words.size()) return {&words[i + 1]};
    }
    return {};
}

bool is_assembly(const std::string& word) {
    const std::string ending = fs::path(word).extension().string();
    return (equal_ignoring_case(ending, ".dll") || equal_ignoring_case(ending, ".exe")) &&
           (fs::is_regular_file(word) || contains(word, "*")) && !word.starts_with('-');
}

fs::path in_full(const fs::path& path) { return fs::absolute(path).lexically_normal(); }

void note_own_logs(Kind kind, const fs::path& place, const Workspace& workspace) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(place.parent_path(), ignored)) {
        if (!is_log_at(place, entry.path())) continue;
        for (const fs::path& file : {entry.path(), backup_of(entry.path())}) {
            if (const auto mark = FileMark::of(file)) workspace.add({Kind::old_log, file.string(), *mark});
        }
    }
    workspace.add({kind, place.string()});
}

/// Whether a dump can be written beside it. `for_us`: it will be, though the user has not asked for it.
bool note_assembly(const fs::path& assembly, bool for_us, const Workspace& workspace) {
    const fs::path dump = Dump::file_of(assembly, Dump::Kind::execution);
    const bool fits = has_room(dump.parent_path());
    if (const DumpClaim claim(assembly, workspace); for_us && fits) {
        if (!claim.take()) {
            workspace.add({Kind::busy_dump, assembly.string()});
            return false;
        }
        claim.hide();
    }
    std::error_code ignored;
    workspace.add({.kind = Kind::assembly,
                   .text = assembly.string(),
                   .time = os::last_write_time(dump, ignored).time_since_epoch().count()});
    return fits;
}

bool asks_for_dump(const vstest::RunSettings& settings) {
    return equal_ignoring_case(settings.get(dump_setting).value_or(""), "true");
}

/// The last value counts.
bool asks_for_dump(const VstestCall& call) {
    const std::string pair = fmt::format("{}=", dump_setting);
    const auto at = call.inline_settings.rfind(pair);
    if (at == std::string::npos) return asks_for_dump(vstest::RunSettings(call.settings_file));
    constexpr std::string_view yes = "true";
    return equal_ignoring_case(call.inline_settings.substr(at + pair.size(), yes.size()), yes);
}

/// A test application takes its settings from one place alone, so ours go into a copy of the user's.
fs::path with_dump(const fs::path& file, const Workspace& workspace) try {
    vstest::note_parameters_in(file);
    vstest::RunSettings settings(file);
    if (!workspace.wants_dumps()) return file;
    if (asks_for_dump(settings)) {
        workspace.add({Kind::wanted_dump});
        return file;
    }
    settings.set(dump_setting, "true");
    return workspace.store(".runsettings", settings.xml());
} catch (const Error&) {
    return file;  // The application says what is wrong with it.
}

std::string value_in(const CommandLine& command, const char* name) {
    const auto chosen = command.variables.find(name);
    return chosen != command.variables.end() ? chosen->second : environment(name);
}

/// For the options that reach a test application.
void tap_options(std::span<std::string> words, CommandLine& command, const Workspace& workspace,
                 bool may_be_nunit = true) {
    const Value settings = value_of(words, {"--settings"});
    vstest::note_parameters_in(settings.text());
    if (may_be_nunit && !settings.text().empty()) {
        *settings.word =
            settings.word->substr(0, settings.start) + with_dump(settings.text(), workspace).string();
    }
    const fs::path log_folder = value_in(command, log_folder_variable);
    if (log_folder != workspace.mtp_logs() || std::ranges::count(words, "--diagnostic") == 0) return;

    // The variable would overrule the user's option.
    std::string folder = value_of(words, {"--diagnostic-output-directory"}).text();
    if (folder.empty()) folder = value_of(words, {"--results-directory"}).text();
    if (folder.empty()) return;  // Only its log will show where the application is.
    note_own_logs(Kind::mtp_logs, in_full(folder) / "", workspace);
    command.variables[log_folder_variable] = "";
}

/// Release 2.3 of the platform has renamed a variable, and later ones warn of its old name.
bool knows_only_old_name(std::string_view version) {
    return nunit::Version::parse(version).value_or(nunit::Version{}) < nunit::Version{2, 3};
}

/// By what NuGet has restored for the projects in and below this folder. True if that does not tell.
bool may_need_old_name() {
    constexpr std::size_t most_entries = 20'000;
    constexpr std::string_view package = "microsoft.testing.platform.";
    std::set<bool> answers;
    std::size_t entries = 0;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(".", fs::directory_options::skip_permission_denied, error),
         end;
         !error && entry != end; entry.increment(error)) {
        if (++entries > most_entries) return true;
        const std::string name = entry->path().filename().string();
        if (name.starts_with('.') || is_one_of(name, {"bin", "node_modules"}))
            entry.disable_recursion_pending();
        if (name != "project.nuget.cache") continue;
        std::ifstream files(entry->path());
        for (std::string line; std::getline(files, line);) {
            const std::string_view version = after(file_name(line), package);
            if (parse_integer(before(version, ".")))
                answers.insert(knows_only_old_name(before(before(version, ".nupkg"), "-")));
        }
    }
    return answers != std::set{false};
}

void note_call(const CommandLine& command, const Workspace& workspace) {
    TestCall call{fs::current_path(), command.arguments};
    call.words.insert(call.words.begin(),
                      os::program_name(command.program) == "dotnet" ? "dotnet" : command.program.string());
    workspace.add({Kind::call, call.encoded()});
}

void tap_application(const fs::path& assembly, CommandLine& command, const Workspace& workspace) {
    note_call(command, workspace);
    if (!note_assembly(in_full(assembly), false, workspace) && workspace.wants_dumps()) {
        fs::remove(workspace.dump_settings());
    }
    const Packages packages = packages_of(assembly);
    if (const auto platform = packages.find("Microsoft.Testing.Platform"); platform != packages.end())
        command.variables[old_writing_variable] = knows_only_old_name(platform->second) ? "1" : "";
    // MSTest would warn of the settings for NUnit.
    const bool of_nunit = packages.contains(vstest::adapter_package);
    if (!of_nunit && value_in(command, settings_file_variable) == workspace.dump_settings())
        command.variables[settings_file_variable] = "";
    tap_options(command.arguments, command, workspace, of_nunit);
}

/// The console's text is not ours to read, so MSBuild is to write its errors to a file as well.
void tap_build(Words& arguments, std::size_t first, const Workspace& workspace) {
    const Words words = with_response_files(std::span(arguments).subspan(first));
    const auto forbids = [](const std::string& word) {
        const std::string upper = upper_cased(word);
        return word == "--no-build" || upper.ends_with(".DLL") || upper.ends_with(".EXE") ||
               contains(upper, "FLP9") || contains(upper, "FILELOGGERPARAMETERS9");
    };
    // With another runner, the option might go to the test applications.
    if (std::ranges::any_of(words, forbids) || !environment("DOTNET_TEST_RUNNER").empty()) return;
    arguments.insert(arguments.begin() + static_cast<std::ptrdiff_t>(first),
                     fmt::format("-flp9:ErrorsOnly;Verbosity=quiet;Append;Encoding=UTF-8;LogFile={}",
                                 workspace.build_errors().string()));
}

/// The runner's own arguments start at `first`.
void tap_runner(Words& arguments, std::size_t first, const Workspace& workspace) {
    Words words = with_response_files(std::span(arguments).subspan(first));
    const auto dashes = std::ranges::find(words, "--");
    const std::span options(words.begin(), dashes);
    VstestCall call{.diag = value_of(options, {"--diag", "/diag", "-diag", "-d"}).text(),
                    .settings_file = value_of(options, {"--settings", "/settings", "-settings", "-s"}).text(),
                    .inline_settings = fmt::format("{}", fmt::join(dashes, words.end(), "\n"))};
    for (const std::string& word : options) {
        if (is_assembly(word)) call.assemblies.emplace_back(word);
    }
    if (call.assemblies.empty()) return;

    const VstestAdditions added = tap_vstest(call, workspace);
    if (added.dump && dashes == words.end()) arguments.emplace_back("--");
    if (added.dump) arguments.push_back(fmt::format("{}=true", dump_setting));
    // The runner would put the variable's option after the dashes, and fail on it.
    const std::string log = added.log                         ? workspace.vstest_logs().string()
                            : added.dump && call.diag.empty() ? inherited_log()
                                                              : "";
    if (added.log && call.settings_file.empty() && !contains(call.inline_settings, "InProcData") &&
        fs::exists(workspace.brief_settings())) {
        arguments.insert(arguments.begin() + static_cast<std::ptrdiff_t>(first),
                         "--settings:" + workspace.brief_settings().string());
    }
    if (!log.empty())
        arguments.insert(arguments.begin() + static_cast<std::ptrdiff_t>(first), "--diag:" + log);
}

bool tap_dotnet(CommandLine& command, const Workspace& workspace) {
    Words& arguments = command.arguments;
    const std::size_t verb_at = !arguments.empty() && arguments[0] == "exec" ? 1 : 0;
    if (verb_at >= arguments.size()) return false;
    const std::string verb = arguments[verb_at];

    if (is_one_of(verb, {"test", "vstest", "run"})) note_call(command, workspace);
    if (verb == "test" || verb == "vstest") {
        const auto program = command.program.has_parent_path() ? command.program : find_program("dotnet");
        workspace.add({Kind::sdk, sdk_version(program.value_or(""))});
    }
    if (verb == "test" && picks_testing_platform(fs::current_path())) {
        tap_options(arguments, command, workspace);
    } else if (verb == "test" || verb == "vstest" || file_name(verb) == "vstest.console.dll") {
        // TestingPlatformDotnetTestSupport gives an application what follows the dashes.
        tap_options({std::ranges::find(arguments, "--"), arguments.end()}, command, workspace);
        tap_runner(arguments, verb_at + 1, workspace);
        if (verb == "test") tap_build(arguments, verb_at + 1, workspace);
    } else if (is_assembly(verb) && is_application(verb)) {
        tap_application(verb, command, workspace);
    } else {
        return false;
    }
    return true;
}

}  // namespace

std::string inherited_log() {
    const std::string log = environment("VSTEST_DIAG");
    const std::string level = environment("VSTEST_DIAG_VERBOSITY");
    return log.empty() || level.empty() ? log : fmt::format("{};tracelevel={}", log, level);
}

VstestAdditions tap_vstest(const VstestCall& call, const Workspace& workspace) {
    if (was_started_by_a_test(own_process_id())) return {};
    std::string diag = call.diag.empty() ? environment("VSTEST_DIAG") : call.diag;
    diag = replaced(trim(diag.substr(0, diag.find(';'))), "\"", "");
    if (!diag.empty()) note_own_logs(Kind::vstest_logs, in_full(diag), workspace);

    vstest::note_parameters_in(call.settings_file);
    VstestAdditions added{.log = diag.empty(), .dump = workspace.wants_dumps()};
    try {
        added.dump = added.dump && !asks_for_dump(call);
    } catch (const Error&) {
        added.dump = false;  // The runner says what is wrong with it.
    }
    const auto leave_dumps = [&] {
        for (const fs::path& assembly : call.assemblies) {
            workspace.add(
                {Kind::wanted_dump, contains(assembly.string(), "*") ? "" : in_full(assembly).string()});
        }
    };
    // Before the recorder hears of an assembly, it must know whose the dump is.
    const bool for_us = added.dump;
    if (!for_us) leave_dumps();
    for (const fs::path& assembly : call.assemblies) {
        if (!contains(assembly.string(), "*") && !note_assembly(in_full(assembly), added.dump, workspace))
            added.dump = false;
    }
    if (for_us && !added.dump) leave_dumps();
    return added;
}

Variables tap_applications(const Workspace& workspace) {
    Variables variables;
    if (environment(log_switch_variable) != "0") variables[log_switch_variable] = "1";
    // Or a crash would take the last records with it.
    if (environment(writing_variable).empty()) variables[writing_variable] = "1";
    if (environment(old_writing_variable).empty() && may_need_old_name())
        variables[old_writing_variable] = "1";
    if (const std::string folder = environment(log_folder_variable); folder.empty()) {
        variables[log_folder_variable] = workspace.mtp_logs().string();
    } else {
        note_own_logs(Kind::mtp_logs, in_full(folder) / "", workspace);
    }

    const fs::path file = environment(settings_file_variable);
    if (const std::string text = environment(settings_text_variable); !text.empty()) {
        variables[settings_text_variable] =
            contents_of(with_dump(workspace.store(".runsettings", text), workspace));
    } else if (!file.empty()) {
        variables[settings_file_variable] = with_dump(file, workspace).string();
    } else if (workspace.wants_dumps()) {
        variables[settings_file_variable] = workspace.dump_settings().string();
    }
    return variables;
}

fs::path inherited_application_settings(const Workspace& workspace) {
    const std::string text = environment(settings_text_variable);
    return text.empty() ? fs::path(environment(settings_file_variable))
                        : workspace.store(".runsettings", text);
}

bool tap_command(CommandLine& command, const Workspace& workspace) {
    if (os::program_name(command.program) == "dotnet") return tap_dotnet(command, workspace);
    const fs::path assembly = os::assembly_behind(command.program);
    if (!command.program.has_parent_path() || !is_application(assembly)) return false;
    tap_application(assembly, command, workspace);
    return true;
}

std::string first_build_error(const Workspace& workspace) {
    std::ifstream log(workspace.build_errors(), std::ios::binary);
    for (std::string line; std::getline(log, line);) {
        std::string_view code = before(after(line, "error "), ":");
        const bool of_tests = code == "MSB4181" || code == "MSB6006";
        // The errors that tell of failed tests have no number.
        if (take_all(code, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz").empty() ||
            !parse_integer(code) || of_tests) {
            continue;
        }
        std::string_view text = line;
        skip(text, "\xEF\xBB\xBF");
        return std::string(trim(text));
    }
    return "";
}

bool is_log_at(const fs::path& place, const fs::path& file) {
    if (file == place) return true;
    if (file.stem().extension() == ".bak" || file.extension() == ".bak") return false;
    if (!place.has_filename()) return file.extension() == ".diag";
    const std::string name = file.filename().string();
    const std::string stem = place.stem().string();
    return name.starts_with(stem + ".host.") || name.starts_with(stem + ".datacollector.");
}

fs::path backup_of(const fs::path& log) {
    return log.parent_path() / (log.stem().string() + ".bak" + log.extension().string());
}

}  // namespace testtape::dotnet
