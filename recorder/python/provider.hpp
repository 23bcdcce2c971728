#pragma once

#include <optional>

#include "engine/run/driver.hpp"
#include "recorder/process/temporary_folder.hpp"
#include "recorder/python/coverage.hpp"
#include "recorder/python/launch.hpp"

namespace testtape::python {

/// pytest, unittest and Django, with a suite for each project.
class Provider final : public run::Provider {
public:
    explicit Provider(Choices choices = {}) : choices_(std::move(choices)) {}

    [[nodiscard]] bool takes(const std::string& target) const override;
    std::vector<run::OpenSuite> open(std::span<const std::string> targets, const run::Order& order) override;

    /// Of the hosts that have ended.
    [[nodiscard]] const Coverage& coverage() const { return coverage_; }

    /// The paths or names to which its projects were limited.
    [[nodiscard]] const std::vector<std::string>& scope() const { return scope_; }

private:
    run::OpenSuite open_project(const Project& project, const run::Order& order);

    Choices choices_;
    std::optional<TemporaryFolder> folder_;
    std::filesystem::path scripts_;
    Coverage coverage_;
    std::vector<std::string> scope_;
};

}  // namespace testtape::python
