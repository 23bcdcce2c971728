#include "recorder/python/provider.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/support/text.hpp"
#include "recorder/python/driver.hpp"
#include "recorder/python/host.hpp"
#include "recorder/python/scripts.hpp"
#include "recorder/python/suite.hpp"

namespace testtape::python {
namespace {

constexpr std::uint16_t usual_debug_port = 5678;

/// The framework has refused the project, so that it has no list at all.
class Unlisted : public Error {
public:
    using Error::Error;
};

Listing list_tests(const CommandLine& command, const std::string& project, TimeLimit limit) {
    std::optional<Listing> listing;
    std::vector<std::string> errors;
    const auto hear = [&](Message& message) {
        if (auto* given = std::get_if<Listing>(&message.what)) listing = std::move(*given);
        if (auto* failure = std::get_if<Failure>(&message.what)) errors.push_back(std::move(failure->text));
        if (auto* damage = std::get_if<Damage>(&message.what)) errors.push_back(std::move(damage->text));
    };
    const HostEnd end = run_host(command, "", hear, {}, limit);
    if (!end.exit_code) {
        throw Unlisted(fmt::format("{}: its tests were not listed within {} s", project,
                                   std::chrono::duration_cast<std::chrono::seconds>(limit).count()));
    }
    constexpr int usage_error = 4;  // Of pytest, which has by then listed what it had.
    if (!listing || (*end.exit_code == usage_error && listing->errors.empty())) {
        throw Unlisted(fmt::format("{}: its tests cannot be listed: {} exited with code {}{}{}", project,
                                   shown_path(command.program.string()), *end.exit_code,
                                   end.last_words.empty() ? "" : ": ",
                                   errors.empty() ? end.last_words : errors.front()));
    }
    listing->errors.insert(listing->errors.end(), errors.begin(), errors.end());
    return std::move(*listing);
}

/// Also those that `testpaths` names, which pytest collects in spite of --ignore.
void drop_nested(Listing& listing, const Project& project) {
    if (listing.framework != "pytest" || project.nested.empty()) return;
    std::erase_if(listing.nodes, [&](const Node& node) {
        const std::filesystem::path file = std::filesystem::path(node.file).lexically_normal();
        return std::ranges::any_of(project.nested, [&](const auto& inner) { return is_within(file, inner); });
    });
}

}  // namespace

bool Provider::takes(const std::string& target) const { return is_target(target); }

std::vector<run::OpenSuite> Provider::open(std::span<const std::string> targets, const run::Order& order) {
    const std::vector<Project> projects = projects_of(targets);
    if (!folder_) scripts_ = unpack_scripts(folder_.emplace(), false);
    std::vector<run::OpenSuite> suites;
    std::size_t unlisted = 0;
    for (const Project& project : projects) {
        const auto add_bare = [&](std::vector<std::string> errors) {
            run::Suite suite =
                suite_of({.framework = "python", .errors = std::move(errors)}, name_of_project(project.root));
            auto driver = make_driver(suite, {}, coverage_, order.warning);
            suites.push_back({std::move(suite), std::move(driver)});
        };
        // Such as an example in a library: it costs no process, and is not given arguments that are meant for
        // another.
        const bool is_bare =
            projects.size() > 1 && !project.has_test_files && framework_of(project, {}).empty();
        try {
            is_bare ? add_bare({}) : suites.push_back(open_project(project, order));
        } catch (const Unlisted& error) {
            // One broken project does not keep the others from running.
            if (++unlisted == projects.size()) throw;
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

run::OpenSuite Provider::open_project(const Project& project, const run::Order& order) {
    const std::string name = name_of_project(project.root);
    const std::string framework = framework_of(project, choices_);
    const auto command_for = [&](const std::string& chosen) {
        CommandLine command = host_command(project, choices_, chosen, scripts_);
        command.variables["TESTTAPE_FILTER"] = order.filter.value_or("");
        return command;
    };
    CommandLine command = command_for(framework);
    order.progress(fmt::format("[test-by-project] {}: listing its tests with {}", name,
                               shown_path(command.program.string())));
    const auto began = std::chrono::steady_clock::now();
    Listing listing = list_tests(command, name, choices_.discovery_limit);
    drop_nested(listing, project);
    scope_.insert(scope_.end(), listing.scope.begin(), listing.scope.end());
    if (framework.empty() && project.settings.hint && !listing.nodes.empty()) {
        order.warning(
            fmt::format("hint: {} names no test framework, so {} is used. To choose one, set framework under "
                        "[tool.testtape] in its pyproject.toml",
                        name, listing.framework));
    }

    command = command_for(listing.framework);
    if (choices_.coverage) command.variables["COVERAGE_ENABLED"] = "True";
    if (choices_.debug) {
        command.variables["TESTTAPE_DEBUG_PORT"] = std::to_string(
            choices_.debug_port.value_or(project.settings.debug_port.value_or(usual_debug_port)));
    }
    run::Suite suite = suite_of(std::move(listing), name);
    suite.start_up = std::chrono::duration_cast<Ticks>(std::chrono::steady_clock::now() - began);
    if (choices_.debug) {  // So that one host has them all, and the debugger attaches once.
        for (run::Item& item : suite.items) item.resources.emplace_back("debugger");
    }
    auto driver = make_driver(suite, std::move(command), coverage_, order.warning);
    return {std::move(suite), std::move(driver)};
}

}  // namespace testtape::python
