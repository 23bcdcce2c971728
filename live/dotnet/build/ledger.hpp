#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "live/dotnet/build/inputs.hpp"
#include "live/keepsake.hpp"

namespace testtape::dotnet {

/// What the last build of a target has read and made. It says how much of the next one is needed.
class BuildLedger {
public:
    enum class Need : std::uint8_t {
        nothing,
        compile,  ///< The packages are as they were.
        restore,
        log,  ///< All of it, with a log from which to learn its inputs.
    };

    /// Takes the state of the files before the build. `kind` tells apart the builds that have ledgers side by
    /// side, and `request` is all else that the build is given.
    BuildLedger(const std::filesystem::path& state, const std::filesystem::path& target,
                const std::string& kind, const std::string& request);

    [[nodiscard]] Need need() const { return need_; }
    [[nodiscard]] const BuildInputs& inputs() const { return inputs_; }

    /// What the last build has said of its projects.
    [[nodiscard]] const std::vector<std::string>& descriptions() const { return descriptions_; }

    void learn(BuildInputs inputs);

    /// After a build that has succeeded.
    void keep(const std::vector<std::string>& descriptions, const std::set<std::string>& outputs);

private:
    [[nodiscard]] Need need_after(const std::vector<std::string>& changed) const;

    std::filesystem::path state_;
    Keepsake keepsake_;
    std::filesystem::file_time_type began_ = std::filesystem::file_time_type::clock::now();
    BuildInputs inputs_;
    Snapshot before_;
    std::vector<std::string> descriptions_;
    Need need_ = Need::log;
};

}  // namespace testtape::dotnet
