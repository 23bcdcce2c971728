#pragma once

#include <list>
#include <optional>

#include "engine/run/driver.hpp"
#include "live/os/temporary_folder.hpp"
#include "live/python/launch.hpp"
#include "live/python/runner.hpp"
#include "recorder/python/coverage.hpp"

namespace testtape::python {

/// pytest, unittest and Django, with a suite for each project.
class Provider final : public run::Provider {
public:
    explicit Provider(Choices choices = {}) : choices_(std::move(choices)) {}

    [[nodiscard]] bool takes(const std::string& target) const override;
    std::vector<run::OpenSuite> open(std::span<const std::string> targets, const run::Order& order) override;

    /// When all hosts have ended. Gives the frameworks' objections to the run as a whole.
    std::vector<std::string> conclude();

    /// Of the hosts that have ended.
    [[nodiscard]] const Coverage& coverage() const { return coverage_; }

    /// The paths or names to which its projects were limited.
    [[nodiscard]] const std::vector<std::string>& scope() const { return scope_; }

private:
    run::OpenSuite open_project(const Project& project, const run::Order& order, bool is_only);
    run::OpenSuite adopt(run::Suite suite, CommandLine command, std::unique_ptr<Host> waiting,
                         const run::Order& order);

    Choices choices_;
    std::optional<TemporaryFolder> folder_;
    std::filesystem::path scripts_;
    Coverage coverage_;
    std::vector<std::string> scope_;
    HostNumbers numbers_;
    std::list<Runner> runners_;
};

}  // namespace testtape::python
