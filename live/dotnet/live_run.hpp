#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/contracts/event.hpp"
#include "live/dotnet/suite_builder.hpp"
#include "live/dotnet/vstest/client.hpp"
#include "recorder/vstest/run_settings.hpp"

namespace testtape::dotnet {

struct LiveRequest {
    /// `Section.Key` values. Unless it is among them, DesignMode is true with a selection and false without.
    std::vector<Field> settings;
    std::optional<std::string> filter;                  ///< As for `dotnet test --filter`.
    std::optional<std::vector<std::string>> selection;  ///< Full names. The platform then takes no filter.
    bool testing_platform = false;  ///< The assembly is an application of Microsoft.Testing.Platform.
    /// The arguments of `dotnet test` or `dotnet run`, for a whole project. They stand in for the request.
    std::vector<std::string> command;
    bool with_tree = true;  ///< Discover first, for the `D_` dump. A selection always does.
    Variables environment;  ///< Of the test host.
    std::uint64_t heap_limit = std::uint64_t{512} << 20U;  ///< Of the test host, in bytes.
    TimeLimit time_limit = std::chrono::minutes(2);        ///< For the discovery, and again for the run.
};

struct LiveResult {
    std::vector<vstest::TestResult> results;  ///< Those that reached the platform, in that order.
    std::vector<std::string> errors;          ///< The platform's messages.
    std::vector<std::string> warnings;
    std::vector<std::string> unknown;  ///< Selected names that discovery did not give; the rest were run.
    bool aborted = false;              ///< As when the test host crashed.
    bool timed_out = false;
    std::string console;  ///< Of a command.
};

struct WholeProject {
    std::map<std::string, std::string> files;  ///< Texts by name.
    std::string project;                       ///< The name of one of them.
    std::string assembly;                      ///< Where the build puts it, from their folder.
};

/// Runs suites on the real NUnit adapter, in a temporary folder that goes with the object. One thread at a
/// time; objects do not affect each other.
class LiveRun {
public:
    /// Throws Error if there is no SDK.
    LiveRun() = default;

    /// Makes this the suite to run, and gives its assembly. It is built unless an equal one has been.
    const std::filesystem::path& use(const Suite& suite);

    /// Builds it, and makes it the one to run.
    void use(const WholeProject& whole);

    /// Gives the sink the `D_` and `E_` dumps, as far as the adapter wrote them.
    LiveResult run(const LiveRequest& request, EventSink& sink);

private:
    void use(std::filesystem::path assembly);
    void run_command(const LiveRequest& request, LiveResult& result) const;
    void run_application(const LiveRequest& request, const std::string& settings, LiveResult& result) const;
    void run_in_design_mode(const LiveRequest& request, vstest::RunSettings& settings, LiveResult& result);

    TemporaryFolder scratch_;
    Sdk sdk_{scratch_};
    SuiteBuilder builder_{sdk_, scratch_};
    std::filesystem::path assembly_;
    std::filesystem::path project_folder_;
    std::optional<vstest::Client> client_;
};

}  // namespace testtape::dotnet
