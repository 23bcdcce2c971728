#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "live/os/child.hpp"
#include "live/os/temporary_folder.hpp"

namespace testtape::dotnet {

/// The `dotnet` on PATH. Unless it is asked to act as it does for the user, what it writes to the temporary
/// folder goes into `scratch`, and it leaves no build server running.
class Sdk {
public:
    /// Throws Error if there is no SDK.
    explicit Sdk(TemporaryFolder& scratch);

    /// A global.json in or above `folder` picks the SDK's version.
    [[nodiscard]] CommandLine command(std::vector<std::string> arguments,
                                      const std::filesystem::path& folder) const;

    /// With the user's own environment, and what `dotnet test` adds to it for tests.
    [[nodiscard]] CommandLine command_for_tests(std::vector<std::string> arguments,
                                                const std::filesystem::path& folder) const;

    /// Throws Error if that version is not installed.
    void require_version_for(const std::filesystem::path& folder) const;

    /// The folder of its installation.
    [[nodiscard]] const std::filesystem::path& root() const { return root_; }

    /// For vstest::Client.
    [[nodiscard]] CommandLine test_runner(const std::filesystem::path& folder) const;

    /// Runs in the folder of `project`, which must be absolute.
    [[nodiscard]] CommandLine msbuild(const std::filesystem::path& project,
                                      const std::vector<std::string>& switches) const;

    /// Likewise, but it uses and leaves build servers as `dotnet build` does.
    [[nodiscard]] CommandLine usual_msbuild(const std::filesystem::path& project,
                                            const std::vector<std::string>& switches) const;

private:
    std::filesystem::path program_;
    std::filesystem::path root_;
    Variables variables_;
};

/// Throws Error, with the first errors, unless it succeeds. `subject` names what is built.
void run_build(const CommandLine& command, std::string_view subject, TimeLimit limit,
               Child::Offspring servers = Child::Offspring::end);

/// Makes a folder for a project. MSBuild takes nothing from the folders above it, where anyone may put files.
std::filesystem::path isolated_folder(TemporaryFolder& scratch, const std::filesystem::path& name);

/// The text as a value that MSBuild takes literally, on its command line or in a project's XML.
std::string msbuild_literal(std::string_view text);

/// `in 90 s`.
std::string within(TimeLimit limit);

}  // namespace testtape::dotnet
