#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "analyzers/dotnet/doctor/rules.hpp"
#include "analyzers/dotnet/doctor/translation.hpp"
#include "analyzers/test_story.hpp"
#include "engine/support/slices.hpp"
#include "schemas/platform.hpp"

namespace testtape::doctor {
namespace {

std::vector<Option> options_where(const Setup& setup, const auto& holds) {
    std::vector<Option> found;
    std::ranges::copy_if(setup.request.options, std::back_inserter(found), holds);
    return found;
}

std::string listed(const std::vector<Option>& options) {
    std::vector<std::string> names;
    for (const Option& option : options) {
        const std::string name = option.name.size() > 2 ? option.name : option.words.front();
        if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    return fmt::to_string(fmt::join(names, ", "));
}

/// For text that names an option, and does not show the command.
Setup with_option(Setup setup, const std::string& name) {
    if (name.size() > 3 && setup.request.find(name) == nullptr) {
        const bool has_value = Option::of(name).known().values == KnownOption::Values::one;
        const std::string sample = name == "--filter"    ? "Category=NAME"
                                   : name == "--logger"  ? "trx"
                                   : name == "--collect" ? "Code Coverage"
                                                         : "VALUE";
        setup.request.options.push_back(has_value ? Option::of(name, {sample}) : Option::of(name));
    }
    return setup;
}

std::string why_rejected(const Setup& setup, const Option& option) {
    const KnownOption& known = option.known();
    const std::string_view who = setup.framework != nullptr ? setup.framework->name : "the test framework";
    if (option.is_setting())
        return "Microsoft.Testing.Platform takes no settings after the dashes, as VSTest does";
    if (!known.package.empty())
        return fmt::format("{} comes with the package {}, which {} lacks", option.name, known.package,
                           setup.name());
    if (known.home == Home::application || (known.takers != 0 && option.words.front().starts_with("--")))
        return fmt::format("{} has no option {} on Microsoft.Testing.Platform", who, option.name);
    if (known.home == Home::unknown)
        return fmt::format("neither {} nor an extension of the project has {}", who, option.name);
    return fmt::format("{} is an option of the VSTest mode, and Microsoft.Testing.Platform does not know it",
                       option.words.front());
}

/// The application lists its options below its refusal.
Fix nearest_option(const Setup& setup, const Option& option, const SourcedFact& seen) {
    std::vector<std::string_view> names;
    const std::vector<std::string> lines = lines_of(seen ? seen.text() : "");
    for (const std::string& line : lines) {
        if (line.starts_with("--")) names.push_back(before(line, " "));
    }
    const std::vector<std::string_view> near = names_near(option.name, names);
    if (near.empty()) return run_instead(setup.request.without(option.name).text());
    return run_instead(
        setup.request.without(option.name).with(Option::of(std::string(near.front()), option.values)).text());
}

Problem rejected(const Setup& given) {
    const SourcedFact seen = given.stalled_by(sign::unknown_option);
    const bool is_refused = seen || given.stalled_by(sign::bad_arguments) ||
                            given.seen(platform::fact::exit_code, platform::group::run).is("5") ||
                            given.seen(platform::fact::host_exit_code, platform::group::run).is("5");
    if (given.mode == Mode::vstest || given.course == Setup::Course::started ||
        (given.is_examined() ? !given.is_application() : !is_refused))
        return {};
    const Setup setup = with_option(given, part_of(seen, "Unknown option '", "'"));
    const auto is_named = [&](const Option& option) {
        return seen && contains(seen.text(), "option '" + option.name + "'");
    };
    const std::vector<Option> refused = options_where(setup, [&](const Option& option) {
        const std::string_view package = option.known().package;
        if (is_named(option)) return true;
        if (setup.mode == Mode::bridge && !option.after_dashes) return false;
        // The console runner of xUnit v3 has options with one dash.
        if (setup.mode == Mode::direct && (setup.dialects() & dialect::xunit) != 0 &&
            !option.words.front().starts_with("--"))
            return false;
        return !takes(option, setup.dialects()) || (!package.empty() && setup.lacks(package));
    });
    const std::string message = "the test application rejects its command line as invalid (exit code 5)";
    if (refused.empty()) {
        const SourcedFact said = setup.seen(sign::bad_arguments);
        if (!is_refused) return {};
        return problem(rule::options_accepted, message,
                       said ? fmt::format("{}", fmt::join(lines_of(said.text()) | std::views::take(2), " "))
                            : "it lacks an option of the command, as one of VSTest, of another framework or "
                              "of an extension",
                       {advice("see the options that it has with  dotnet test --help")}, said);
    }
    std::vector<Fix> fixes = commands_for(setup, setup.mode);
    // The tables do not know it, or take it for one that the application has.
    if (std::ranges::all_of(fixes, &std::string::empty, &Fix::text) ||
        refused.front().known().home == Home::unknown)
        fixes = {nearest_option(setup, refused.front(), seen)};
    return problem(rule::options_accepted,
                   fmt::format("the test application rejects {} (exit code 5)", listed(refused)),
                   why_rejected(setup, refused.front()), std::move(fixes), seen);
}

/// In a solution with both runners, each has its own options in one command.
bool serves_both_runners(const Setup& setup) {
    const auto differs = [&](const Setup& other) { return other.mode != setup.mode; };
    return std::ranges::any_of(setup.request.options, &Option::after_dashes) &&
           std::ranges::any_of(setup.siblings(), differs);
}

Problem ignored(const Setup& given) {
    const SourcedFact seen = given.seen(sign::ignored);
    Setup setup = given;
    // The warning MTP0001 names the properties behind the options.
    for (const KnownOption& option : known_options()) {
        if (seen && setup.fact(fact::command).empty() && option.meaning.starts_with("VSTest") &&
            contains(seen.text(), option.meaning))
            setup = with_option(std::move(setup), std::string(option.name));
    }
    const bool is_bridge = setup.mode == Mode::bridge;
    const bool is_known = seen || setup.is_examined() ||
                          setup.seen(platform::fact::platform, platform::group::run).is("vstest");
    if (setup.request.verb != "test" || setup.mode > Mode::bridge || !is_known) return {};
    const std::vector<Option> lost = options_where(setup, [&](const Option& option) {
        return is_bridge ? option.known().home == Home::vstest && !option.after_dashes
                         : option.after_dashes && option.name.starts_with("--");
    });
    if (lost.empty() || serves_both_runners(setup)) return {};
    const bool widens = std::ranges::any_of(lost, &Option::is_filter);
    Finding finding = problem(
        widens ? rule::filter_heeded : rule::options_accepted,
        fmt::format("dotnet test ignores {}{}", listed(lost), widens ? ", so that all tests run" : ""),
        is_bridge ? "with TestingPlatformDotnetTestSupport, the project runs on Microsoft.Testing.Platform, "
                    "which gets "
                    "only the options after -- (warning MTP0001)"
                  : fmt::format("{} runs on VSTest, which takes only settings after --, and no options",
                                setup.name()),
        commands_for(setup, setup.mode), seen);
    if (!widens) finding.severity = Severity::warning;
    return finding;
}

Problem plugin_missing(const Setup& setup) {
    const SourcedFact seen =
        setup.seen(sign::no_logger) ? setup.seen(sign::no_logger) : setup.seen(sign::no_collector);
    for (const auto& [name, package] : extension_packages) {
        const bool collects = contains(name, " ");
        const auto asks = [&, wanted = name](const Option& option) {
            return option.name == (collects ? "--collect" : "--logger") &&
                   equal_ignoring_case(before(option.value(), ";"), wanted);
        };
        const bool is_due = setup.mode == Mode::vstest && setup.is_examined() && setup.lacks(package) &&
                            setup.request.find("--test-adapter-path") == nullptr &&
                            std::ranges::any_of(setup.request.options, asks);
        if (!is_due && !equal_ignoring_case(part_of(seen, " '", "'"), name)) continue;
        Finding finding =
            problem(rule::options_accepted,
                    collects ? "no coverage is collected" : "VSTest refuses to start without its logger",
                    fmt::format("{} comes with the package {}, which {} lacks", name, package, setup.name()),
                    {use_package(setup, package)}, seen);
        if (collects) finding.severity = Severity::warning;
        return finding;
    }
    if (!setup.stalled_by(sign::no_logger)) return {};
    return problem(rule::options_accepted, "VSTest refuses to start without its logger",
                   fmt::format("no package of the project brings the logger {}", part_of(seen, " '", "'")),
                   {advice("add the logger's package, or use trx, html or console")}, seen);
}

Problem own_runner(const Setup& setup) {
    constexpr std::string_view property = "UseMicrosoftTestingPlatformRunner";
    const SourcedFact seen = setup.stalled_by(sign::own_runner);
    const auto is_of_platform = [](const Option& option) {
        return option.known().home >= Home::vstest && option.words.front().starts_with("--");
    };
    const bool has_it = setup.request.verb == "run" && setup.is_examined() &&
                        setup.package("xunit.v3.common") && !setup.is_true(property) &&
                        setup.course != Setup::Course::started;
    if (!(has_it && std::ranges::any_of(setup.request.options, is_of_platform)) &&
        (!seen || setup.mode != Mode::direct)) {
        if (!has_it || setup.course != Setup::Course::stalled ||
            setup.fact(fact::built) != setup.property("Configuration") ||
            setup.seen(platform::fact::platform, platform::group::run))
            return {};
        return problem(
            rule::run_complete, "the tests may have run, but the run could not be followed",
            "started by itself, a project of xUnit v3 uses its own console runner, which writes no "
            "log that testtape reads",
            {advice(fmt::format(
                "record  dotnet test  instead, or set {} to true and use options such as --filter-class",
                property))});
    }
    return problem(
        rule::options_accepted, "the test executable rejects the options",
        "started by itself, a project of xUnit v3 uses its own console runner, whose options have one dash",
        {set_property(setup, property, "true") + command_for(setup, Mode::direct, dialect::xunit3)}, seen);
}

Problem target_unnamed(const Setup& setup) {
    const SourcedFact seen = setup.stalled_by(sign::bare_target);
    if (!seen) return {};
    return problem(rule::options_accepted, "dotnet test rejects the path in the command",
                   "in its mode for Microsoft.Testing.Platform, this SDK takes a path only after --project "
                   "or --solution",
                   {setup.request.target().empty() ? advice("put --project or --solution before the path")
                                                   : command_for(setup, Mode::platform, setup.dialects())},
                   seen);
}

}  // namespace

std::span<const Check> option_checks() {
    static constexpr std::array<Check, 5> all = {target_unnamed, own_runner, rejected, ignored,
                                                 plugin_missing};
    return all;
}

}  // namespace testtape::doctor
