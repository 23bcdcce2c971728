#include "live/dotnet/live_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <stdexcept>
#include <utility>

#include "live/dotnet/dumps.hpp"
#include "live/dotnet/mtp/client.hpp"

namespace testtape::dotnet {
namespace {

using vstest::Reply;

/// Some filters make the adapter loop until memory runs out.
Variables environment_of(const LiveRequest& request) {
    Variables environment = request.environment;
    environment.emplace("DOTNET_GCHeapHardLimit", fmt::format("{:#x}", request.heap_limit));
    return environment;
}

void apply(const LiveRequest& request, vstest::RunSettings& settings) {
    settings.set("RunConfiguration.DesignMode", request.selection ? "true" : "false");
    for (const auto& [path, value] : request.settings) settings.set(path, value);
    settings.set("NUnit.DumpXmlTestDiscovery", "true");
    settings.set("NUnit.DumpXmlTestResults", "true");
    if (request.testing_platform) return;
    for (const auto& [name, value] : environment_of(request)) {
        settings.set("RunConfiguration.EnvironmentVariables." + name, value);
    }
}

/// The command line joins the filter in the settings to its own. In design mode that is the client's job.
std::optional<std::string> take_filter(const LiveRequest& request, vstest::RunSettings& settings) {
    constexpr std::string_view path = "RunConfiguration.TestCaseFilter";
    const std::optional<std::string> stated = settings.get(path);
    settings.remove(path);
    if (stated && request.filter) return fmt::format("({})&({})", *stated, *request.filter);
    return stated ? stated : request.filter;
}

/// Whether the request was completed.
bool take(const vstest::Answer& reply, LiveResult& result) {
    std::ranges::move(reply.said(Severity::error), std::back_inserter(result.errors));
    std::ranges::move(reply.said(Severity::warning), std::back_inserter(result.warnings));
    result.aborted = reply.end == Reply::End::aborted;
    result.timed_out = reply.end == Reply::End::timed_out;
    return reply.end == Reply::End::completed;
}

}  // namespace

void LiveRun::use(std::filesystem::path assembly) {
    if (assembly == assembly_) return;
    // A runner keeps the adapters that it has met, so it serves one build.
    client_.emplace(sdk_.test_runner(assembly.parent_path()));
    assembly_ = std::move(assembly);
}

const std::filesystem::path& LiveRun::use(const Suite& suite) {
    use(builder_.build(suite));
    return assembly_;
}

void LiveRun::use(const WholeProject& whole) {
    project_folder_ = isolated_folder(scratch_, "project");
    for (const auto& [name, text] : whole.files) scratch_.write(project_folder_ / name, text);
    run_build(sdk_.msbuild(project_folder_ / whole.project, {"-restore"}), whole.project,
              std::chrono::minutes(10));
    use(project_folder_ / whole.assembly);
}

LiveResult LiveRun::run(const LiveRequest& request, EventSink& sink) {
    if (!client_) throw std::logic_error("LiveRun::run needs a suite");
    vstest::RunSettings settings;
    apply(request, settings);
    Dump::clear(assembly_);
    LiveResult result;
    if (request.testing_platform) {
        run_application(request, settings.xml(), result);
    } else {
        run_in_design_mode(request, settings, result);
    }
    if (!request.command.empty()) run_command(request, result);
    for (const Dump::Kind kind : {Dump::Kind::discovery, Dump::Kind::execution}) {
        if (const auto dump = Dump::of(assembly_, kind)) dump->read_into(sink);
    }
    return result;
}

void LiveRun::run_in_design_mode(const LiveRequest& request, vstest::RunSettings& settings,
                                 LiveResult& result) {
    const std::optional<std::string> filter = take_filter(request, settings);
    const std::string xml = settings.xml();
    Reply reply;
    if (request.with_tree || request.selection) {
        reply = client_->discover({&assembly_, 1}, xml, request.time_limit);
        if (!take(reply, result) || !request.command.empty()) return;
    }
    if (request.selection) {
        vstest::Picked picked = vstest::pick_by_name(std::move(reply.tests), *request.selection);
        result.unknown = std::move(picked.unknown);
        reply = client_->run_tests(picked.tests, xml, request.time_limit);
    } else {
        reply = client_->run_sources({&assembly_, 1}, filter, xml, request.time_limit);
    }
    take(reply, result);
    result.results = std::move(reply.results);
}

void LiveRun::run_application(const LiveRequest& request, const std::string& settings,
                              LiveResult& result) const {
    mtp::Client client{.application = sdk_.command({assembly_.string()}, project_folder_),
                       .settings = settings};
    client.application.variables.merge(environment_of(request));
    mtp::Reply listing = client.discover(request.time_limit);
    if (!take(listing, result) || !request.selection) return;
    const std::set<std::string_view> wanted(request.selection->begin(), request.selection->end());
    std::erase_if(listing.nodes, [&](const mtp::Node& node) {
        return !wanted.contains(mtp::test_of(node, mtp::Naming::nunit).full_name);
    });
    take(client.run(listing.nodes, request.time_limit), result);
}

void LiveRun::run_command(const LiveRequest& request, LiveResult& result) const {
    CommandLine command = sdk_.command(request.command, project_folder_);
    command.arguments.insert(command.arguments.begin() + 1, "--no-build");
    command.variables.merge(environment_of(request));
    Finished finished = run_to_end(command, request.time_limit);
    result.timed_out = !finished.exit_code;
    result.console = std::move(finished.output);
}

}  // namespace testtape::dotnet
