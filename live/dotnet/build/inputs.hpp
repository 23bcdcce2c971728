#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "live/snapshot.hpp"

namespace testtape::dotnet {

/// All that a build reads and writes, and more: it errs towards building. docs/watch.md has the rules.
struct BuildInputs {
    std::set<std::string> trees;  ///< Each file below these counts, also a new one.
    std::set<std::string> files;  ///< These count too, whether they exist or not.
    std::set<std::string> own;    ///< The folders of the projects, and the user's other files that were read.
    bool ran_command = false;     ///< Nobody knows what that has read.
    std::string unknown;          ///< Why they cannot be all, as a clause; empty if they are.

    /// From the binary log of a build of `target`, which may have failed. Nothing in `scratch` counts.
    static BuildInputs of(const std::filesystem::path& log, const std::filesystem::path& target,
                          const std::filesystem::path& sdk_root, const std::filesystem::path& scratch);

    /// Sets `unknown` if there is too much to look at.
    Snapshot look(const std::filesystem::path& state);
};

/// Whether a change of it may change what a build restores or reads.
bool steers_build(const std::filesystem::path& file);

}  // namespace testtape::dotnet
