#pragma once

#include <filesystem>
#include <vector>

#include "engine/support/text.hpp"
#include "live/dotnet/sdk.hpp"
#include "live/dotnet/target.hpp"

namespace testtape::dotnet {

/// What MSBuild says of one target framework of a test project: those properties that bear on running it.
class Description {
public:
    Description() = default;
    explicit Description(std::string_view text);

    [[nodiscard]] std::string text(std::string_view name) const;
    [[nodiscard]] bool is_true(std::string_view name) const;

    /// The entries of a property that is a list.
    [[nodiscard]] std::vector<std::string> list(std::string_view name) const;

    /// From the project's folder. Empty if the property is.
    [[nodiscard]] std::filesystem::path path(std::string_view name) const;
    [[nodiscard]] std::filesystem::path resolve(std::string path) const;
    /// As an option of `dotnet test` overrides a property. A list has an entry in each line.
    void set(std::string_view name, std::string value) { values_[std::string(name)] = std::move(value); }

private:
    TextMap<std::string> values_;
};

struct Evaluation {
    std::vector<Description> projects;  ///< In order of path.
    std::string output;                 ///< The errors.
    bool failed = false;
};

/// Describes every project of a solution, a project or a folder, as a command in `folder` would find it. It
/// builds nothing, and restores only into `scratch`. Throws Error if MSBuild does not end.
Evaluation evaluate_projects(const std::filesystem::path& target, const std::filesystem::path& folder,
                             const std::vector<std::string>& switches, bool restore, const Sdk& sdk,
                             TemporaryFolder& scratch);

struct TestAssembly {
    std::filesystem::path path;      ///< Where the user's own build has it, or would.
    std::filesystem::path built;     ///< Our own build of it, if there is one.
    std::filesystem::path settings;  ///< The project's runsettings, if it has any.
    Description project;             ///< Empty for an assembly that was named by itself.
};

/// The assemblies of the test projects of a project or solution, one for each target framework, in order of
/// path. Builds them in `scratch` unless the options say not to. Throws Error, also if there is none.
std::vector<TestAssembly> test_assemblies(const std::filesystem::path& target, const DiscoverOptions& options,
                                          const Sdk& sdk, TemporaryFolder& scratch);

}  // namespace testtape::dotnet
