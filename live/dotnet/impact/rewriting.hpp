#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "live/dotnet/sdk.hpp"
#include "live/os/file_lock.hpp"

namespace testtape::dotnet {

/// What live/dotnet/shipped/Rewriter makes of assemblies. It is kept by their content, so that only those
/// that a build has changed cost time. No other run uses the cache while the object lives.
class Rewriting {
public:
    /// `assemblies` are paths from `folder`. Throws Error.
    Rewriting(const std::filesystem::path& folder, const std::set<std::filesystem::path>& assemblies,
              const std::filesystem::path& root, const std::filesystem::path& cache, const Sdk& sdk);

    /// By assembly. Each has the file `units` and the rewritten files, or else the file `fault`.
    [[nodiscard]] const std::map<std::filesystem::path, std::filesystem::path>& folders() const {
        return folders_;
    }

private:
    FileLock turn_;
    std::map<std::filesystem::path, std::filesystem::path> folders_;
};

}  // namespace testtape::dotnet
