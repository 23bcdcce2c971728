#pragma once

#include <memory>
#include <vector>

#include "cli/command.hpp"
#include "cli/run/config.hpp"
#include "engine/run/driver.hpp"

namespace testtape::cli {

/// A provider, with its flags on the commands that run tests. cli/providers.cpp registers each.
class RunProvider : public run::Provider {
public:
    virtual void declare(Arguments& arguments) = 0;

    /// Takes from testtape.toml what its flags have left open.
    virtual void complete(const RunDefaults& /*defaults*/) {}

    /// The targets in a folder, for a command that names none.
    [[nodiscard]] virtual std::vector<std::string> targets_in(const std::filesystem::path& folder) const = 0;

    /// The files that help to read a suite's results, and so belong in its tape.
    [[nodiscard]] virtual std::vector<std::string> companions_of(const run::Suite& /*suite*/) { return {}; }

    /// After a run, when its drivers are gone.
    virtual void tidy_up(const run::Order& /*order*/) {}
};

using RunProviders = std::vector<std::unique_ptr<RunProvider>>;

}  // namespace testtape::cli
