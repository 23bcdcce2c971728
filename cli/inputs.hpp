#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analyzers/analysis.hpp"
#include "cli/command.hpp"
#include "cli/reading.hpp"
#include "live/dotnet/target.hpp"

namespace testtape {
class PythonProvider;
}

namespace testtape::cli {

/// The INPUT... that most commands take.
class Inputs {
public:
    /// Without any, the latest tape is read.
    void declare(Arguments& arguments);

    /// For a command that must not take an old run for the one that was meant.
    void declare_required(Arguments& arguments);

    /// Those that were given, or else the latest tape, which it names on standard error. Throws Error.
    [[nodiscard]] const std::vector<std::string>& paths() const;

    /// For a command that has its own way to take them.
    void set(std::vector<std::string> paths) { paths_ = std::move(paths); }

    /// Lets an input be a project, a solution or an assembly, whose tests are then discovered.
    void declare_target_options(Arguments& arguments);
    void use_for_discovery(const std::string& settings_file, const std::vector<Field>& settings);

    /// As Reading::into, with its notes on standard error.
    std::size_t read_into(Catalog& sink, const std::filesystem::path& output = {}) const;

    /// Reads them into `analysis`, and gives its report.
    Report report(Analysis& analysis) const;
    [[nodiscard]] Report report() const;

    /// Throws Error if `output` is one of the inputs.
    void protect(const std::filesystem::path& output) const;

private:
    [[nodiscard]] Reading reading() const;

    mutable std::vector<std::string> paths_;
    std::string state_;
    bool may_be_latest_ = false;
    std::optional<dotnet::DiscoverOptions> discovery_;
    std::shared_ptr<PythonProvider> python_;  ///< With `discovery_`.
};

}  // namespace testtape::cli
