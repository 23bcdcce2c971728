#include "live/dotnet/drivers/opening.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analyzers/nunit/changes.hpp"
#include "engine/run/shards.hpp"
#include "engine/secrets/secrets.hpp"
#include "engine/support/slices.hpp"
#include "live/dotnet/build_facts.hpp"
#include "live/dotnet/drivers/items.hpp"
#include "recorder/vstest/run_settings.hpp"
#include "replay/platform/announcements.hpp"
#include "replay/platform/marks.hpp"
#include "schemas/origin.hpp"
#include "schemas/platform.hpp"
#include "schemas/vstest.hpp"

namespace testtape {
namespace {

using Staged = std::shared_ptr<const StagedAssembly>;

void add_announced_version(const vstest::Answer& answer, dotnet::Dump& dump) {
    for (const vstest::Notice& notice : answer.notices) {
        for (const Fact& fact : platform::announcement_in(notice.text).facts) {
            if (fact.name == platform::version::adapter && contains(notice.text, "NUnit"))
                return dump.add(
                    {std::string(vstest::package_group), std::string(vstest::adapter_package), fact.value});
        }
    }
}

std::vector<Field> origin_of(const StagedAssembly& assembly) {
    const dotnet::Launch& launch = assembly.launch;
    vstest::RunSettings given(launch.settings_file);
    given.apply(launch.settings);
    std::string settings;
    for (const Field& section : given.values_in("")) {
        for (const auto& [name, value] : given.values_in(section.name)) {
            if (trim(value).empty() || (name == "RandomSeed" && value == seed_of(*assembly.generation)))
                continue;
            // Even a short secret is known by the name before it.
            const std::string said =
                secrets::known().masked(fmt::format("{}={}", name, trim(value)), secrets::Text::logged);
            settings += origin::row(section.name + '.' + name, after(said, "="));
        }
    }
    std::vector<Field> facts = dotnet::build_facts({&assembly.path, 1});
    facts.push_back({std::string(origin::settings), settings});
    const std::filesystem::path& target = launch.project.empty() ? launch.assembly : launch.project;
    facts.push_back({std::string(origin::project), std::filesystem::proximate(target).string()});
    return facts;
}

void describe_suite(const StagedAssembly& assembly, Ticks start_up, run::Suite& suite) {
    suite.path = assembly.launch.assembly.string();
    suite.variant = platform::target_framework_in(suite.path);
    suite.platform = assembly.launch.testing_platform ? "mtp" : "vstest";
    suite.generation = assembly.generation->hash();
    suite.queue = assembly.launch.queue;
    suite.start_up = start_up;
    for (auto& [name, value] : origin_of(assembly))
        suite.statements.emplace_back(Fact{std::string(run::group), name, std::move(value)});
    suite.prompt = assembly.harness->is_prompt();
    suite.one_leg_only = assembly.harness->one_leg_only();
    const dotnet::Launch& launch = assembly.launch;
    const auto is_file_logger = [](const std::string& logger) {
        return !starts_ignoring_case(logger, "console");
    };
    const auto is_report = [](const std::string& word) { return word.starts_with("--report-"); };
    suite.has_reports = assembly.harness->measures_coverage() || !launch.trx.empty() ||
                        std::ranges::any_of(launch.loggers, is_file_logger) ||
                        std::ranges::any_of(launch.options.words(), is_report);
}

/// No host that has a part of the tests can judge this. A narrower choice is the user's own.
void check_least_tests(const dotnet::Launch& launch, run::Suite& suite) {
    const auto least = parse_integer(launch.options.value_of("minimum-expected-tests").value_or(""));
    const auto tests = std::ranges::count_if(suite.items, &run::Item::is_to_run);
    if (least && tests < *least)
        suite.errors.push_back(
            fmt::format("--minimum-expected-tests asks for {} tests, and it has {}", *least, tests));
}

std::vector<run::OpenSuite> open_listed(const Staged& assembly, const run::Order& order, TimeLimit limit) {
    const auto filter = dotnet::filter_of(assembly->launch, order.filter);
    check_filter(filter);
    const std::string name = assembly->path.filename().string();
    const auto kept = std::make_shared<KeptListing>(*assembly, order);
    Ticks start_up{};
    dotnet::Harness::Listing listing;
    std::vector<Field> settings;
    if (assembly->framework == "nunit")
        settings = {{"NUnit.DumpXmlTestDiscovery", "true"}, {"NUnit.Where", ""}};
    auto dump = dotnet::Dump::borrowed(assembly->path, order.state, [&] {
        if (const auto cost = kept->replay(listing)) return static_cast<void>(start_up = *cost);
        if (!order.whole) order.progress("discovering " + name);
        const auto start = std::chrono::steady_clock::now();
        listing = assembly->harness->discover(settings, limit, /*brief=*/true);
        start_up = std::chrono::duration_cast<Ticks>(std::chrono::steady_clock::now() - start);
        kept->note(listing, start_up);
    });
    if (listing.end != vstest::Answer::End::completed) {
        throw Error(fmt::format("{}: discovery {}", name,
                                listing.end == vstest::Answer::End::aborted
                                    ? "broke off: " + listing.complaint()
                                    : "did not end " + dotnet::within(limit)));
    }
    std::vector<run::OpenSuite> suites;
    if (dump) add_announced_version(listing, *dump);
    if (auto opened = dump ? open_by_tree(assembly, *dump, filter, kept) : run::OpenSuite(); opened.driver)
        suites.push_back(std::move(opened));
    std::map<std::string, std::vector<vstest::TestCase>> by_framework;
    for (vstest::TestCase& test : listing.tests) by_framework[test.executor].push_back(std::move(test));
    if (by_framework.erase("nunit") > 0 && suites.empty()) {
        throw Error(fmt::format(
            "{}: its NUnit adapter wrote no tree of tests. It takes one from 3.17 on, beside the assembly",
            name));
    }
    for (auto& [framework, cases] : by_framework)
        suites.push_back(open_by_cases(assembly, std::move(cases), filter));
    if (suites.empty() && !listing.said(Severity::error).empty())
        throw Error(fmt::format("{}: its tests cannot be discovered: {}", name, listing.complaint()));
    if (!order.whole && !listing.complaint().empty())
        order.warning(fmt::format("{}: {}", name, listing.complaint()));

    const dotnet::AssemblyMarks marks(assembly->path);
    const bool in_one_host = !order.native && assembly->harness->measures_coverage();
    for (auto& [suite, driver, code] : suites) {
        describe_suite(*assembly, start_up, suite);
        suite.errors = listing.said(Severity::error);
        add_marks(suite, marks);
        if (!order.filter) check_least_tests(assembly->launch, suite);
        for (run::Item& item : std::span(suite.items).first(in_one_host ? suite.items.size() : 0))
            item.resources.push_back(
                fmt::format("{}the coverage of {} on {}", run::local_resource, name, suite.variant));
    }
    return suites;
}

}  // namespace

std::string seed_of(const generations::Generation& generation) {
    return std::to_string(std::stoi(generation.hash().substr(0, 7), nullptr, 16));
}

void check_filter(const std::optional<std::string>& filter) {
    if (!filter) return;
    try {
        static_cast<void>(vstest::FilterString(*filter, {false, true}));
    } catch (const FilterTooLarge& error) {
        throw Error(error.refusal);
    } catch (const SyntaxError& error) {
        throw Error(fmt::format("the filter {} cannot be read: {}. Give it to testtape filter to see where",
                                *filter, error.what()));
    }
}

std::vector<run::OpenSuite> open_assembly(const Staged& assembly, const run::Order& order, TimeLimit limit) {
    const auto list = [assembly, order, limit] { return open_listed(assembly, order, limit); };
    if (!order.whole) return list();
    std::vector<run::OpenSuite> suites;
    constexpr Ticks usual_start = std::chrono::seconds(1);
    describe_suite(*assembly, usual_start, suites.emplace_back(open_whole(assembly, list)).suite);
    return suites;
}

}  // namespace testtape
