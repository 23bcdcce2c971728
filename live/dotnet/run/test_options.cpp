#include "live/dotnet/run/test_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <iterator>
#include <set>
#include <utility>

#include "analyzers/nunit/changes.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/slices.hpp"
#include "engine/support/text.hpp"
#include "engine/support/wording.hpp"
#include "live/dotnet/run/application_options.hpp"
#include "live/dotnet/run/extensions.hpp"
#include "live/dotnet/sdk.hpp"
#include "live/os/conventions.hpp"
#include "live/os/system.hpp"
#include "live/terminal.hpp"
#include "recorder/secrets/arguments.hpp"
#include "recorder/vstest/run_settings.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;
using doctor::Home;
using doctor::KnownOption;
using doctor::Option;
using Words = std::vector<std::string>;

// As in a runtime identifier.

bool bears_on_listing(const KnownOption& known) {
    if (is_one_of(known.name, {"-o", "--environment"})) return false;
    return is_one_of(known.name, {"--settings", "--filter", "--project", "--solution"}) ||
           known.home == Home::build || known.home == Home::old_build;
}

/// The tests run in another folder, so such a path is made absolute.
bool names_path(const Option& option) {
    return is_one_of(option.name, {"-o", "--artifacts-path", "--results-directory", "--test-adapter-path",
                                   "--diag", "--config-file", "--diagnostic-output-directory"});
}

/// Of the names that both commands have, ours are a tape for `-o` and plain seconds for `--timeout`.
bool is_ours(const Option& option) {
    const std::string value = option.value();
    if (std::error_code ignored; option.name == "-o")
        return fs::is_regular_file(value, ignored) || value.empty() || value == "-" ||
               ends_ignoring_case(value, ".tape");
    return option.name == "--timeout" &&
           (value.find_first_of("0123456789") != 0 || !contains("smhSMH", value.substr(value.size() - 1)));
}

Words modules_of(const doctor::Request& request) {
    const fs::path root = (fs::path(request.value("--root-directory")) / "." / "").lexically_normal();
    const Words patterns = lines_of(
        replaced(replaced(replaced(request.value("--test-modules"), "\\", "/"), "**/", "*"), ";", "\n"));
    std::set<std::string> found;
    for (const std::string& pattern : patterns) {
        const fs::path whole = (root / pattern).lexically_normal();
        const fs::path start = fs::path(before(whole.string(), "*")).parent_path();
        std::error_code error;
        for (fs::recursive_directory_iterator entry(start.empty() ? "." : start, error), end;
             !error && entry != end; entry.increment(error)) {
            const fs::path file = entry->path().lexically_normal();
            if (file.filename().string().starts_with(".testtape")) entry.disable_recursion_pending();
            if (file.extension() == ".dll" && matches_glob(whole.string(), file)) found.insert(file.string());
        }
    }
    if (found.empty())
        throw Error(fmt::format("--test-modules: no assembly matches {}", request.value("--test-modules")));
    return {found.begin(), found.end()};
}

std::string runtime_of(const doctor::Request& request) {
    const std::string os = request.value("--os");
    const std::string arch = request.value("--arch");
    if (os.empty() && arch.empty()) return "";
    if (request.find("--runtime") != nullptr) throw Error("--runtime does not go with --arch or --os");
    return fmt::format("{}-{}", os.empty() ? testtape::os::here.name : os,
                       arch.empty() ? testtape::os::architecture : arch);
}

/// As MSBuild is given it. The framework is no switch, since a restore must not get it.
void add_to_build(const Option& option, DiscoverOptions& build) {
    const std::string value = option.value();
    const std::string_view meaning = option.known().meaning;
    if (option.name == "--framework" ||
        (option.name == "--property" && value.starts_with("TargetFramework=") && !contains(value, ";"))) {
        build.framework = value.substr(value.find('=') + 1);
    } else if (option.name == "--property") {
        build.switches.push_back("-property:" + value);
    } else if (meaning == doctor::as_typed) {
        build.switches.push_back("-" + option.name.substr(2) + (value.empty() ? "" : ":" + value));
    } else if (meaning.starts_with('-')) {
        for (const std::string& word : split_arguments(meaning))
            build.switches.push_back(replaced(word, "{}", msbuild_literal(value)));
    }
}

std::string verbosity_of(const doctor::Request& request) {
    std::string level = request.value("--verbosity");
    if (is_one_of(level, {"", "q", "quiet", "m", "minimal"})) return "";
    if (is_one_of(level, {"n", "normal", "d", "detailed", "diag", "diagnostic"})) return level;
    throw Error("--verbosity takes quiet, minimal, normal, detailed or diagnostic, and not " + level);
}

void refuse_if_hopeless(const Option& option) {
    const std::string value = option.value();
    const auto refuse = [&](std::string_view why) {
        throw Error(fmt::format("{} {}", name_as_typed(option), why));
    };
    if (option.known().values == KnownOption::Values::one && option.values.empty()) refuse("needs a value");
    if (option.after_dashes &&
        is_one_of(option.name, {"--configuration", "--property", "--framework", "--runtime", "--no-build",
                                "--no-restore", "--list-tests"}))
        refuse("cannot be honoured after --. Put it before the dashes");
    if (option.name == "--interactive")
        refuse(
            "cannot be honoured, since the build has no terminal. Run  dotnet restore --interactive  first");
    if (option.name == "--terminalLogger" && !is_one_of(value, {"off", "false", "auto"}))
        refuse("cannot be honoured, since the build has no terminal");
    if (option.name == "--ignore-exit-code" && contains(";" + value + ";", ";2;"))
        refuse("2 cannot be honoured: a test that fails always fails the run");
    if (option.name == "--environment" && value.starts_with('=')) refuse("takes NAME=VALUE");
    if (is_one_of(option.name, {"--max-parallel-test-modules", "--minimum-expected-tests"}) &&
        parse_integer(value) < 1)
        refuse("takes a whole number from 1 on, and not " + value);
}

/// A shell may have split a parameter at its blanks, and left or taken its quotes.
Field take_parameter(std::span<const std::string>& words) {
    std::string text;
    for (; !words.empty() && !text.ends_with(')'); words = words.subspan(1))
        text += (text.empty() ? "" : " ") + words.front();
    const auto parts = Wording("TestRunParameters.Parameter({}name{}={0},{}value{}={1+})").match(text);
    if (!parts)
        throw Error(R"(write a parameter as 'TestRunParameters.Parameter(name="Name", value="Value")')");
    const auto unquoted = [](std::string_view part) {
        part = trim(part);
        for (const std::string_view quote : {"\\\"", "\""}) {
            if (part.size() >= 2 * quote.size() && part.ends_with(quote) && skip(part, quote))
                return std::string(part.substr(0, part.size() - quote.size()));
        }
        return std::string(part);
    };
    return {std::string(vstest::parameter_path) + unquoted((*parts)[0]), unquoted((*parts)[1])};
}

/// Gives each option after the dashes to `take`, and returns the settings.
std::vector<Field> read_foreign(std::span<const std::string> words, const auto& take) {
    std::vector<Field> settings;
    while (!words.empty()) {
        if (words.front().starts_with("TestRunParameters.Parameter")) {
            settings.push_back(take_parameter(words));
        } else if (Option option = doctor::take_option(words); option.name.empty()) {
            settings.push_back(nunit::setting_named(option.value()));
        } else if (option.name != "--") {
            option.after_dashes = true;
            take(std::move(option));
        }
    }
    return settings;
}

}  // namespace

std::string name_as_typed(const Option& option) {
    return option.words.front().substr(0, option.words.front().find_first_of(":="));
}

bool is_for_platform(const Option& option) {
    if (option.name == "--logger") return !is_named(option.value(), "console");
    if (option.name == "--minimum-expected-tests") return option.after_dashes;
    if (is_one_of(option.name, {"--settings", "--output", "--no-ansi", "--no-progress"})) return false;
    return option.known().home == Home::unknown || option.known().home >= Home::vstest;
}

void declare_build(Flags& flags, DiscoverOptions& options) {
    flags.flag("--no-build", options.no_build, ".NET: use the assemblies of your last build");
    flags.option("-c,--configuration", options.configuration, ".NET: the configuration, such as Release");
    flags.option("--target-framework", options.framework, ".NET: only this one, such as net8.0");
}

void TestOptions::declare(Flags& flags, Use use) {
    declare_build(flags, declared_);
    for (const KnownOption& known : doctor::known_options()) {
        if (known.help.empty() || (use == Use::listing && !bears_on_listing(known))) continue;
        const std::string names =
            fmt::format("{}{}{}", known.alias, known.alias.empty() ? "" : ",", known.name);
        const std::string help = fmt::format(".NET: {}", known.help);
        known.values == KnownOption::Values::none ? flags.flag(names, unused_flag_, help)
                                                  : flags.option(names, unused_value_, help);
    }
    flags.flag("--testing-platform", declared_.testing_platform,
               ".NET: use Microsoft.Testing.Platform even if VSTest would do");
    flags.repeated("--set", values_, ".NET: a setting, as in NUnit.DefaultTimeout=500; may be repeated");
    if (use == Use::running) flags.flag("--coverage", coverage_, "Measure which lines the tests run");
    flags.sift([this, use](std::span<const std::string> words, const Flags::Arity& arity) {
        return sift(with_response_files(words), arity, use);
    });
}

Words TestOptions::sift(std::span<const std::string> words, const Flags::Arity& arity, Use use) {
    Words left;
    while (!words.empty()) {
        const std::span<const std::string> start = words;
        Option option = doctor::take_option(words);
        const KnownOption& known = option.known();
        const std::optional<std::size_t> own = arity(start.front());
        const bool is_theirs = use == Use::listing
                                   ? bears_on_listing(known)
                                   : (known.home != Home::unknown || !own) && !is_ours(option);
        if (option.name.empty() || !is_theirs) {
            const std::size_t size = std::min(1 + own.value_or(0), start.size());
            std::ranges::copy(start.first(size), std::back_inserter(left));
            words = start.subspan(size);
        } else if (known.values == KnownOption::Values::none && known.meaning != doctor::as_typed &&
                   equal_ignoring_case(option.value(), "false")) {
            continue;
        } else if (is_one_of(option.name, {"--project", "--solution"}) && !option.values.empty()) {
            left.push_back(option.value());
        } else if (known.help.empty() && !is_one_of(option.name, {"-o", "--output", "--timeout"}) &&
                   arity(option.name)) {
            left.push_back(option.name);
            if (known.values == KnownOption::Values::one)
                std::ranges::copy(option.values, std::back_inserter(left));
        } else {
            if (names_path(option) && !option.values.empty())
                option = Option::of(
                    option.name,
                    {fs::absolute(replaced(option.value(), "\\", "/")).lexically_normal().string()});
            given_.options.push_back(std::move(option));
        }
    }
    if (given_.find("--test-modules") != nullptr)
        std::ranges::move(modules_of(given_), std::back_inserter(left));
    if (given_.find("--no-ansi") != nullptr || given_.find("--no-progress") != nullptr) print_as_in_a_pipe();
    return left;
}

void TestOptions::take_foreign(const std::vector<std::string>& words) { foreign_ = words; }

void TestOptions::complete(const std::optional<std::string>& settings,
                           const std::optional<std::string>& configuration) {
    default_settings_ = settings.value_or("");
    default_configuration_ = configuration.value_or("");
}

doctor::Request TestOptions::request() const {
    doctor::Request all = given_;
    read_foreign(foreign_, [&](Option option) { all.options.push_back(std::move(option)); });
    if (coverage_) all.options.push_back(Option::of("--coverage"));
    std::ranges::for_each(all.options, refuse_if_hopeless);
    return all;
}

DiscoverOptions TestOptions::build() const {
    secrets::note_arguments(foreign_);
    const doctor::Request all = request();
    DiscoverOptions build = declared_;
    for (const Option& option : given_.options) {
        secrets::note_arguments(Option::of(option.name, option.values).words);
        add_to_build(option, build);
    }
    if (const std::string runtime = runtime_of(all); !runtime.empty()) {
        add_to_build(Option::of("--runtime", {runtime}), build);
        build.switches.emplace_back("-property:SelfContained=false");
    }
    if (build.configuration.empty()) build.configuration = default_configuration_;
    build.no_restore = all.find("--no-restore") != nullptr;
    build.testing_platform |= all.find("--test-modules") != nullptr;
    build.verbosity = verbosity_of(all);
    build.warning = tell;
    build.settings_file = all.find("--settings") != nullptr ? all.value("--settings") : default_settings_;
    std::ranges::transform(values_, std::back_inserter(build.settings), nunit::setting_named);
    std::ranges::move(read_foreign(foreign_, [](const Option& /*option*/) {}),
                      std::back_inserter(build.settings));
    return build;
}

bool TestOptions::has_reports() const {
    const auto reports = [](std::string_view name) {
        return name == "--logger" || name.starts_with("--report-");
    };
    return std::ranges::any_of(given_.options, reports, &Option::name) ||
           std::ranges::any_of(foreign_, reports);
}

std::string TestOptions::first() const {
    if (!given_.options.empty()) return name_as_typed(given_.options.front());
    for (const auto& [is_given, name] : {std::pair(declared_.no_build, "--no-build"),
                                         {!declared_.configuration.empty(), "--configuration"},
                                         {!declared_.framework.empty(), "--target-framework"},
                                         {declared_.testing_platform, "--testing-platform"},
                                         {!values_.empty(), "--set"}}) {
        if (is_given) return name;
    }
    return "";
}

}  // namespace testtape::dotnet
