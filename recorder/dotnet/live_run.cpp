#include "recorder/dotnet/live_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <utility>

#include "recorder/dotnet/dumps.hpp"
#include "recorder/vstest/run_settings.hpp"

namespace testtape::dotnet {
namespace {

using vstest::Reply;

void apply(const LiveRequest& request, vstest::RunSettings& settings) {
    settings.set("RunConfiguration.DesignMode", request.selection ? "true" : "false");
    for (const auto& [path, value] : request.settings) settings.set(path, value);
    settings.set("NUnit.DumpXmlTestDiscovery", "true");
    settings.set("NUnit.DumpXmlTestResults", "true");

    // Some filters make the adapter loop until memory runs out.
    Variables environment = request.environment;
    environment.emplace("DOTNET_GCHeapHardLimit", fmt::format("{:#x}", request.heap_limit));
    for (const auto& [name, value] : environment) {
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
bool take(Reply& reply, LiveResult& result) {
    std::ranges::move(reply.results, std::back_inserter(result.results));
    std::ranges::move(reply.said(Severity::error), std::back_inserter(result.errors));
    std::ranges::move(reply.said(Severity::warning), std::back_inserter(result.warnings));
    result.aborted = reply.end == Reply::End::aborted;
    result.timed_out = reply.end == Reply::End::timed_out;
    return reply.end == Reply::End::completed;
}

}  // namespace

const std::filesystem::path& LiveRun::use(const Suite& suite) {
    std::filesystem::path assembly = builder_.build(suite);
    if (assembly != assembly_) {
        // A runner keeps the adapters that it has met, so it serves one build.
        client_.emplace(sdk_.test_runner(assembly.parent_path()));
        assembly_ = std::move(assembly);
    }
    return assembly_;
}

LiveResult LiveRun::run(const LiveRequest& request, EventSink& sink) {
    if (!client_) throw std::logic_error("LiveRun::run needs a suite");
    vstest::RunSettings settings;
    apply(request, settings);
    const std::optional<std::string> filter = take_filter(request, settings);
    const std::string xml = settings.xml();
    const auto pass_on = [&](Dump::Kind kind) {
        if (const auto dump = Dump::of(assembly_, kind)) dump->read_into(sink);
    };
    Dump::clear(assembly_);

    LiveResult result;
    Reply reply;
    if (request.with_tree || request.selection) {
        reply = client_->discover({&assembly_, 1}, xml, request.time_limit);
        pass_on(Dump::Kind::discovery);
        if (!take(reply, result)) return result;
    }
    if (request.selection) {
        vstest::Picked picked = vstest::pick_by_name(std::move(reply.tests), *request.selection);
        result.unknown = std::move(picked.unknown);
        reply = client_->run_tests(picked.tests, xml, request.time_limit);
    } else {
        reply = client_->run_sources({&assembly_, 1}, filter, xml, request.time_limit);
    }
    take(reply, result);
    pass_on(Dump::Kind::execution);
    return result;
}

}  // namespace testtape::dotnet
