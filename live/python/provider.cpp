#include "live/python/provider.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <iterator>

#include "engine/support/paths.hpp"
#include "engine/support/text.hpp"
#include "live/python/code.hpp"
#include "live/python/host.hpp"
#include "live/python/scripts.hpp"
#include "recorder/python/suite.hpp"
#include "recorder/secrets/arguments.hpp"

namespace testtape::python {
namespace {

constexpr std::uint16_t usual_debug_port = 5678;

/// The framework has refused the project, so that it has no list at all.
class Unlisted : public Error {
public:
    using Error::Error;
};

/// The host is left running if the listing says that it waits, and has ended otherwise.
Listing list_tests(Host& host, const CommandLine& command, const std::string& project,
                   std::optional<TimeLimit> limit) {
    std::optional<Listing> listing;
    std::vector<std::string> errors;
    bool given_up = false;
    const Hearer hear = [&](Message& message) {
        if (auto* given = std::get_if<Listing>(&message.what)) listing = std::move(*given);
        if (auto* damage = std::get_if<Damage>(&message.what)) errors.push_back(std::move(damage->text));
        if (auto* failure = std::get_if<Failure>(&message.what)) errors.push_back(std::move(failure->text));
        given_up = !listing && !errors.empty();
    };
    const Deadline deadline(limit.value_or(TimeLimit::zero()));
    const auto enough = [&] {
        return given_up || (listing && listing->waits) || (limit && deadline.passed());
    };
    host.follow(hear, enough);
    if (!listing || !listing->waits) {
        const HostEnd end = host.finish(hear, enough);
        if (listing) listing->waits = false;
        constexpr int usage_error = 4;  // Of pytest, which has by then listed what it had.
        if (!end.exit_code && !given_up && limit) {
            throw Unlisted(fmt::format("{}: its tests were not listed within {} s", project,
                                       std::chrono::duration_cast<std::chrono::seconds>(*limit).count()));
        }
        if (!listing || (end.exit_code == usage_error && listing->errors.empty())) {
            throw Unlisted(fmt::format(
                "{}: its tests cannot be listed: {}", project,
                errors.empty() ? fmt::format("{} {}", shown_path(command.program.string()), end.text())
                               : errors.front().substr(0, errors.front().find("\n\n"))));
        }
    }
    listing->errors.insert(listing->errors.end(), errors.begin(), errors.end());
    return std::move(*listing);
}

/// Also those that `testpaths` names, which pytest collects in spite of --ignore.
void drop_nested(Listing& listing, const Project& project) {
    if (listing.framework != "pytest" || project.nested.empty()) return;
    std::erase_if(listing.nodes, [&](const Node& node) {
        const std::filesystem::path file = std::filesystem::path(node.file).lexically_normal();
        return std::ranges::any_of(project.nested, [&](const auto& inner) { return lies_in(file, inner); });
    });
}

/// pytest counts those as skipped, and still fails with its exit code 5.
bool skips_every_file(const run::Suite& suite) {
    return suite.framework == "pytest" && suite.errors.empty() &&
           std::ranges::none_of(suite.items, &run::Item::is_to_run) &&
           std::ranges::any_of(suite.items, [](const run::Item& item) { return !item.withheld.empty(); });
}

}  // namespace

bool Provider::takes(const std::string& target) const { return is_target(target); }

std::vector<run::OpenSuite> Provider::open(std::span<const std::string> targets, const run::Order& order) {
    secrets::note_arguments(choices_.arguments);
    const std::vector<Project> projects = projects_of(targets);
    if (!folder_) scripts_ = unpack_scripts(folder_.emplace());
    std::vector<run::OpenSuite> suites;
    // Such as an example in a library: it costs no process, and is not given arguments that are meant for
    // another.
    const auto is_bare = [&](const Project& project) {
        return projects.size() > 1 && !project.has_test_files && framework_of(project, {}).empty();
    };
    const auto asked = std::ranges::count_if(projects, std::not_fn(is_bare));
    std::ptrdiff_t unlisted = 0;
    for (const Project& project : projects) {
        const auto add_bare = [&](std::vector<std::string> errors) {
            run::Suite suite =
                suite_of({.framework = "python", .errors = std::move(errors)}, name_of_project(project.root));
            suites.push_back(adopt(std::move(suite), {}, nullptr, order));
        };
        try {
            is_bare(project) ? add_bare({}) : suites.push_back(open_project(project, order, asked == 1));
        } catch (const Unlisted& error) {
            // One broken project does not keep the others from running.
            if (++unlisted == asked) throw;
            add_bare({error.what()});
        }
        if (projects.size() == 1) continue;
        const run::Suite& suite = suites.back().suite;
        const auto tests =
            static_cast<std::size_t>(std::ranges::count_if(suite.items, &run::Item::is_to_run));
        order.warning(fmt::format("[test-by-project] {}: {} for {}", suite.path, counted(tests, "test"),
                                  suite.framework));
    }
    return suites;
}

std::vector<std::string> Provider::conclude() {
    std::vector<std::string> errors;
    for (Runner& runner : runners_) std::ranges::move(runner.conclude(), std::back_inserter(errors));
    return errors;
}

run::OpenSuite Provider::open_project(const Project& project, const run::Order& order, bool is_only) {
    const std::string name = name_of_project(project.root);
    const std::string framework = framework_of(project, choices_);
    CommandLine command = host_command(project, choices_, framework, scripts_);
    command.variables["TESTTAPE_FILTER"] = order.filter.value_or("");
    command.variables["TESTTAPE_LISTED"] =
        (scripts_.parent_path() / fmt::format("listed-{}", runners_.size())).string();
    order.progress(fmt::format("[test-by-project] {}: listing its tests with {}", name,
                               shown_path(command.program.string())));
    const auto began = std::chrono::steady_clock::now();
    // The sessions of several projects must not be open at once: each may hold a port or a service.
    const bool runs_too = order.native && order.will_run && is_only && !choices_.debug && !order.traces;
    CommandLine first = command;
    if (runs_too) first.variables["TESTTAPE_NATIVE"] = "1";
    if (runs_too && choices_.coverage) first.variables["COVERAGE_ENABLED"] = "True";
    auto host =
        std::make_unique<Host>(std::move(first), runs_too ? request::discover_and_run : request::discover);
    Listing listing = list_tests(*host, command, name, choices_.discovery_limit);
    if (!listing.waits) host.reset();
    const auto is_report = [](const std::string& word) {
        return word.starts_with("--cov") || word.starts_with("--junit") || word.starts_with("--html");
    };
    const bool has_reports = choices_.coverage || std::ranges::any_of(listing.arguments, is_report);
    secrets::note_arguments(std::move(listing.arguments));
    drop_nested(listing, project);
    scope_.insert(scope_.end(), listing.scope.begin(), listing.scope.end());
    if (framework.empty() && project.settings.hint && !listing.nodes.empty()) {
        order.warning(
            fmt::format("hint: {} names no test framework, so {} is used. To choose one, set framework under "
                        "[tool.testtape] in its pyproject.toml",
                        name, listing.framework));
    }

    if (choices_.debug) {
        command.variables["TESTTAPE_DEBUG_PORT"] = std::to_string(
            choices_.debug_port.value_or(project.settings.debug_port.value_or(usual_debug_port)));
    }
    run::Suite suite = suite_of(std::move(listing), name);
    suite.has_reports = has_reports;
    if (order.will_run && is_only && skips_every_file(suite))
        suite.errors.emplace_back("pytest collected no test, and skipped files as a whole");
    suite.start_up = std::chrono::duration_cast<Ticks>(std::chrono::steady_clock::now() - began);
    if (choices_.debug) {  // So that one host has them all, and the debugger attaches once.
        for (run::Item& item : suite.items) item.resources.emplace_back("debugger");
    }
    const auto code = suite.framework != "pytest"
                          ? nullptr
                          : code_of(command, scripts_, folder_->make(fmt::format("logs-{}", runners_.size())),
                                    fmt::to_string(fmt::join(choices_.arguments, " ")), order);
    run::OpenSuite opened = adopt(std::move(suite), std::move(command), std::move(host), order);
    opened.code = code;
    return opened;
}

run::OpenSuite Provider::adopt(run::Suite suite, CommandLine command, std::unique_ptr<Host> waiting,
                               const run::Order& order) {
    Runner::Setup setup{.command = std::move(command),
                        .reports = scripts_.parent_path() / fmt::format("reports-{}", runners_.size()),
                        .measures = choices_.coverage,
                        .coverage = &coverage_,
                        .numbers = &numbers_,
                        .tell = order.warning};
    auto driver = runners_.emplace_back(suite, std::move(setup), std::move(waiting)).driver();
    return {std::move(suite), std::move(driver)};
}

}  // namespace testtape::python
