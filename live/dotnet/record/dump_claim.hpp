#pragma once

#include <filesystem>

#include "live/dotnet/record/workspace.hpp"

// An assembly has one dump file, whoever runs it. A recording therefore claims the file, with a small one of
// its own beside it. Any of its processes may do so, and more than once.

namespace testtape::dotnet {

class DumpClaim {
public:
    DumpClaim(const std::filesystem::path& assembly, const Workspace& workspace);

    /// False if another recording has the dump.
    [[nodiscard]] bool take() const;

    /// For a dump that is our doing. It holds the run's parameters, so its folder is closed to other users
    /// until the release, and it goes with the workspace if we are killed.
    void hide() const;

    /// Tells the recording that has the dump that our run writes to it too.
    void spoil() const;

    /// Whether no other recording has spoilt it.
    [[nodiscard]] bool is_whole() const;

    /// Leaves the folder as it was, or removes it if it is empty.
    void release() const;

private:
    [[nodiscard]] bool is_ours() const;

    std::filesystem::path dump_;
    std::filesystem::path file_;
    std::filesystem::path workspace_;
};

}  // namespace testtape::dotnet
