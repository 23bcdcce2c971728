#include "recorder/dotnet/run/harness.hpp"

#include <algorithm>
#include <utility>

#include "recorder/dotnet/assembly.hpp"
#include "recorder/mtp/client.hpp"
#include "recorder/vstest/run_settings.hpp"
#include "schemas/vstest.hpp"

namespace testtape::dotnet {
namespace {

namespace fs = std::filesystem;
using How = run::Ended::How;

/// The scheduler has the real limits.
constexpr TimeLimit no_limit = std::chrono::years(1);

std::string framework_in(std::string_view name) {
    const std::string upper = upper_cased(name);
    for (const char* framework : {"nunit", "xunit", "mstest"}) {
        if (contains(upper, upper_cased(framework))) return framework;
    }
    return std::string(name);
}

bool has_package(const Packages& packages, std::string_view start) {
    return std::ranges::any_of(packages,
                               [&](const auto& package) { return package.first.starts_with(start); });
}

fs::path beside(const fs::path& assembly, const char* extension) {
    return fs::path(assembly).replace_extension(extension);
}

mtp::Naming naming_of(std::string_view framework) {
    return framework == "nunit" ? mtp::Naming::nunit : mtp::Naming::by_method;
}

/// xUnit v3 runs its tests in a process of its own, which the host outlives.
std::optional<std::string> crash_behind_host(const vstest::Answer& answer) {
    for (const auto& [severity, text] : answer.notices) {
        const std::size_t words = text.find("Catastrophic failure: Test process crashed");
        if (severity == Severity::error && words != npos) return text.substr(words);
    }
    return std::nullopt;
}

/// Passes on what the host said.
run::Ended conclude(const vstest::Answer& answer, const Harness::Listener& listener) {
    if (auto crash = crash_behind_host(answer)) return {How::crashed, std::move(*crash)};
    const bool completed = answer.end == vstest::Answer::End::completed;
    // An error fails `dotnet test` too, but xUnit's echo of a failed test may be mended by a retry.
    for (const auto& [severity, text] : answer.notices)
        listener.said(
            {severity, text, completed && severity == Severity::error && !text.ends_with(" [FAIL]")});
    if (completed) return {How::completed, ""};
    if (answer.end == vstest::Answer::End::timed_out) return {How::stopped, ""};
    return {answer.answered ? How::crashed : How::broken, answer.complaint()};
}

}  // namespace

Harness::Harness(Setup setup, const Sdk& sdk) : setup_(std::move(setup)), sdk_(&sdk) {
    const Packages packages = packages_of(setup_.assembly);
    starts_own_process_ = has_package(packages, "xunit.v3");
    framework_ = starts_own_process_ ? "xunit" : "";
    if (has_package(packages, "MSTest.")) framework_ = "mstest";
    if (packages.contains(vstest::adapter_package)) framework_ = "nunit";

    vstest::RunSettings settings(setup_.settings_file);
    settings.apply(setup_.settings);
    for (auto& [name, value] : settings.values_in("RunConfiguration.EnvironmentVariables"))
        variables_[name] = value;
    results_folder_ = settings.get("RunConfiguration.ResultsDirectory");
    // Only the runner starts collectors, and finds hosts and adapters that do not lie beside the assembly.
    needs_runner_ = !fs::exists(setup_.assembly.parent_path() / "testhost.dll") ||
                    !fs::exists(beside(setup_.assembly, ".runtimeconfig.json")) || packages.empty() ||
                    !settings.values_in("DataCollectionRunSettings.DataCollectors").empty() ||
                    settings.get("RunConfiguration.TestAdaptersPaths") ||
                    settings.get("RunConfiguration.DotNetHostPath");
}

std::string Harness::settings_with(const std::vector<Field>& more) const {
    vstest::RunSettings settings(setup_.settings_file);
    settings.apply(setup_.settings);
    settings.apply({{"RunConfiguration.TestCaseFilter", ""},
                    {"RunConfiguration.DesignMode", "true"},
                    {"RunConfiguration.CollectSourceInformation", "false"},
                    {"RunConfiguration.DisableParallelization", "true"},
                    {"RunConfiguration.TestSessionTimeout", ""},
                    {"RunConfiguration.TreatNoTestsAsError", ""},
                    {"RunConfiguration.BatchSize", ""},
                    {"LoggerRunSettings", ""}});
    settings.apply(more);
    // An application warns of settings that it has no use for.
    if (setup_.testing_platform)
        settings.apply({{"RunConfiguration.EnvironmentVariables", ""},
                        {"RunConfiguration.BatchSize", ""},
                        {"RunConfiguration.TestAdaptersPaths", ""},
                        {"RunConfiguration.ResultsDirectory", ""}});
    return settings.xml();
}

/// A runner takes as long to start as a host does, so the host is spoken to directly where that can be done.
vstest::Client Harness::vstest_client() const {
    if (needs_runner_) return vstest::Client(sdk_->test_runner(setup_.user_folder));
    const fs::path folder = setup_.assembly.parent_path();
    CommandLine host = sdk_->command(
        {"exec", "--runtimeconfig", beside(setup_.assembly, ".runtimeconfig.json").string(), "--depsfile",
         beside(setup_.assembly, ".deps.json").string(), (folder / "testhost.dll").string()},
        folder);
    host.variables = variables_;
    return vstest::Client(std::move(host), adapters_beside(setup_.assembly));
}

CommandLine Harness::application() const {
    CommandLine command = sdk_->command({setup_.assembly.string()}, setup_.assembly.parent_path());
    if (results_folder_)
        command.arguments.insert(command.arguments.end(), {"--results-directory", *results_folder_});
    if (framework_ == "xunit") command.arguments.insert(command.arguments.end(), {"--parallel", "none"});
    command.variables = variables_;
    command.variables.emplace("TESTINGPLATFORM_TELEMETRY_OPTOUT", "1");
    return command;
}

Harness::Listing Harness::discover(const std::vector<Field>& settings, TimeLimit limit, bool brief) const {
    const std::string xml = settings_with(settings);
    std::vector<vstest::TestCase> tests;
    bool has_nunit = false;
    const auto keep = [&](vstest::TestCase test) {
        if (!brief || test.executor != "nunit" || !std::exchange(has_nunit, true))
            tests.push_back(std::move(test));
    };
    if (!setup_.testing_platform) {
        vstest::Client client = vstest_client();
        client.on_message = [&](vstest::Message& message) {
            for (vstest::TestCase& test : std::exchange(message.tests, {})) {
                test.executor = framework_in(test.executor);
                keep(std::move(test));
            }
        };
        const vstest::Reply reply = client.discover({&setup_.assembly, 1}, xml, limit);
        return {{reply}, std::move(tests)};
    }
    const mtp::Reply reply = mtp::Client{.application = application(), .settings = xml}.discover(limit);
    for (const mtp::Node& node : reply.nodes) {
        keep({.test = mtp::test_of(node, naming_of(framework_)),
              .executor = framework_.empty() ? "platform" : framework_});
    }
    return {{reply}, std::move(tests)};
}

run::Ended Harness::run(const Request& request, const Listener& listener, const std::stop_token& stop) const {
    std::vector<Field> own = request.settings;
    own.push_back({"RunConfiguration.BatchSize", "1"});
    const std::string xml = settings_with(own);
    return conclude(setup_.testing_platform ? run_application(request, xml, listener, stop)
                                            : run_on_vstest(request, xml, listener, stop),
                    listener);
}

vstest::Answer Harness::run_on_vstest(const Request& request, const std::string& settings,
                                      const Listener& listener, const std::stop_token& stop) const {
    vstest::Client client = vstest_client();
    client.stop = stop;
    client.on_message = [&](vstest::Message& message) {
        for (vstest::TestResult& result : message.results)
            listener.test(result.of.test, std::move(result.result));
        for (const vstest::TestCase& test : message.running) listener.test(test.test, std::nullopt);
        message.results.clear();
    };
    return request.tests.empty() ? client.run_sources({&setup_.assembly, 1}, std::nullopt, settings, no_limit)
                                 : client.run_tests(request.tests, settings, no_limit);
}

vstest::Answer Harness::run_application(const Request& request, const std::string& settings,
                                        const Listener& listener, const std::stop_token& stop) const {
    const mtp::Naming naming = naming_of(framework_);
    const auto on_update = [&](const mtp::Node& node) {
        EventBody event = mtp::event_of(node, naming);
        if (const auto* started = std::get_if<TestStarted>(&event))
            listener.test(started->test, std::nullopt);
        if (auto* finished = std::get_if<TestFinished>(&event); finished != nullptr && !node.superseded)
            listener.test(finished->test, std::move(finished->result));
    };
    mtp::Client client{
        .application = application(), .settings = settings, .on_update = on_update, .stop = stop};
    for (const std::string& method : request.methods)
        client.application.arguments.insert(client.application.arguments.end(), {"--filter-method", method});
    std::vector<mtp::Node> nodes;
    nodes.reserve(request.tests.size());
    for (const vstest::TestCase& test : request.tests)
        nodes.push_back({.uid = test.test.id, .display_name = test.test.name});
    return nodes.empty() ? client.run_all(no_limit) : client.run(nodes, no_limit);
}

}  // namespace testtape::dotnet
