#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "live/dotnet/run/harness.hpp"
#include "recorder/vstest/run_settings.hpp"

namespace testtape::dotnet {

/// What the harnesses of both platforms share.
class Hosting : public Harness {
public:
    Hosting(Setup setup, const Sdk& sdk);

    /// The file of a host that crashed lacks the tests that were left.
    [[nodiscard]] Delivered delivered() const override {
        return {delivered_.has_trx && !has_crashed_, delivered_.printed};
    }

protected:
    /// The scheduler has the real limits.
    static constexpr TimeLimit no_limit = std::chrono::years(1);

    /// What a host is for.
    struct Duty {
        bool whole = false;     ///< The run of `dotnet test` itself.
        bool parallel = false;  ///< The framework may run tests side by side.
        bool reports = false;   ///< It writes the result files that the project asks for.
        bool collects = false;  ///< It has the data collectors, such as that of coverage.
        KeptHost* kept = nullptr;
    };
    static constexpr Duty whole_duty{true, true, true, true, nullptr};

    [[nodiscard]] Duty duty_of(const Request& request) const;

    /// The user's, without what the duty rules out.
    [[nodiscard]] std::unique_ptr<vstest::RunSettings> settings_for(
        Duty duty, const std::vector<Field>& more = {}) const;

    /// Where the generation has a file or a folder of the user's build, or else that path itself.
    [[nodiscard]] std::filesystem::path staged(const std::filesystem::path& original) const;

    /// A name in the scratch folder that no other host has.
    [[nodiscard]] std::filesystem::path new_file(std::string_view extension) const;
    [[nodiscard]] std::filesystem::path file_with(const vstest::RunSettings& settings) const;

    /// With the variables of the project and of the settings.
    [[nodiscard]] CommandLine command(std::vector<std::string> arguments,
                                      const std::filesystem::path& folder) const;

    /// Passes on what the host said.
    [[nodiscard]] run::Ended conclude(const vstest::Answer& answer, const Listener& listener) const;

    /// After a host that reports.
    void deliver(bool has_trx, const std::string& printed) const;

    [[nodiscard]] const Setup& setup() const { return setup_; }
    [[nodiscard]] const Launch& launch() const { return setup_.launch; }
    [[nodiscard]] const std::string& framework() const { return framework_; }

private:
    Setup setup_;
    const Sdk* sdk_;
    std::string framework_;
    Variables variables_;
    mutable std::mutex mutex_;
    mutable Delivered delivered_;
    mutable std::atomic<int> files_ = 0;
    mutable std::atomic<bool> has_crashed_ = false;
};

std::unique_ptr<Harness> make_vstest_harness(Harness::Setup setup, const Sdk& sdk);
std::unique_ptr<Harness> make_application_harness(Harness::Setup setup, const Sdk& sdk);

}  // namespace testtape::dotnet
