#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "live/dotnet/build/ledger.hpp"
#include "live/dotnet/sdk.hpp"
#include "live/dotnet/target.hpp"

namespace testtape::dotnet {

/// One call of MSBuild on a user's target, of which only as much is done as its ledger asks for.
class Build {
public:
    /// The last three must outlive it.
    Build(std::filesystem::path target, const DiscoverOptions& options, const Sdk& sdk,
          const TemporaryFolder& scratch);

    /// Gives the descriptions of the test projects, which the command writes into `found`. Throws Error.
    std::vector<std::string> carry_out(CommandLine command, const std::filesystem::path& found);

private:
    void open_ledger(const CommandLine& command);
    void run(CommandLine command, bool is_logged);
    void note_inputs(bool is_logged);

    std::filesystem::path target_;
    std::filesystem::path project_;  ///< The same, as an absolute path.
    const DiscoverOptions* options_;
    const Sdk* sdk_;
    std::filesystem::path scratch_;
    std::optional<BuildLedger> ledger_;
};

}  // namespace testtape::dotnet
