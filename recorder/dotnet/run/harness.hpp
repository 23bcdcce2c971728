#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/run/driver.hpp"
#include "recorder/dotnet/sdk.hpp"
#include "recorder/vstest/client.hpp"

namespace testtape::dotnet {

/// One test assembly on either platform. Each request has a host of its own, in which no two tests overlap.
class Harness {
public:
    struct Setup {
        std::filesystem::path assembly;
        std::filesystem::path user_folder;  ///< A global.json in or above it picks the SDK.
        std::filesystem::path settings_file;
        std::vector<Field> settings;  ///< On top of the file's. An empty value removes one.
        bool testing_platform = false;
    };

    /// What a host says as it goes. A test that has no result has begun.
    struct Listener {
        std::function<void(const Test&, std::optional<Result>)> test;
        std::function<void(const run::Said&)> said;
    };

    struct Listing : vstest::Answer {
        /// Their `executor` is `nunit`, `xunit`, `mstest` or else the adapter's URI.
        std::vector<vstest::TestCase> tests;
    };

    /// With neither tests nor methods, it is for the whole assembly.
    struct Request {
        std::vector<vstest::TestCase> tests;  ///< From discover.
        std::vector<std::string> methods;     ///< Only if selects_methods().
        std::vector<Field> settings;
    };

    /// `sdk` must outlive it.
    Harness(Setup setup, const Sdk& sdk);

    /// NUnit's dump says more than its test cases. With `brief`, the first of those stands for them all.
    [[nodiscard]] Listing discover(const std::vector<Field>& settings, TimeLimit limit,
                                   bool brief = false) const;

    /// Several threads may call it at once.
    [[nodiscard]] run::Ended run(const Request& request, const Listener& listener,
                                 const std::stop_token& stop) const;

    [[nodiscard]] bool selects_methods() const { return setup_.testing_platform && framework_ == "xunit"; }

    /// Whether a crash loses no start and no result.
    [[nodiscard]] bool is_prompt() const { return !setup_.testing_platform && !starts_own_process_; }

private:
    [[nodiscard]] std::string settings_with(const std::vector<Field>& more) const;
    [[nodiscard]] vstest::Client vstest_client() const;
    [[nodiscard]] CommandLine application() const;
    [[nodiscard]] vstest::Answer run_on_vstest(const Request& request, const std::string& settings,
                                               const Listener& listener, const std::stop_token& stop) const;
    [[nodiscard]] vstest::Answer run_application(const Request& request, const std::string& settings,
                                                 const Listener& listener, const std::stop_token& stop) const;

    Setup setup_;
    const Sdk* sdk_;
    std::string framework_;  ///< By its packages.
    bool starts_own_process_ = false;
    bool needs_runner_ = false;
    std::optional<std::string> results_folder_;
    Variables variables_;  ///< That the settings give a host.
};

}  // namespace testtape::dotnet
