#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "analyzers/failure/checkout.hpp"
#include "engine/support/paths.hpp"

namespace testtape {

/// The state of a user's files, by which a change is noticed without reading them.
struct Snapshot {
    using Stamp = std::pair<std::uint64_t, std::int64_t>;  ///< A size, and the ticks of the last write.

    /// Unless there is none. Of a folder it takes the folder's own time.
    void add_entry(const std::filesystem::path& path);

    /// Adds the files below a folder that `wanted` takes, but none that a build or a run leaves there.
    /// Returns false, and stops, once it has met 100,000 files.
    bool add_tree(const std::filesystem::path& folder,
                  const std::function<bool(const std::filesystem::path&)>& wanted = {});

    /// The files that only one of the two has, or that have been written between them.
    [[nodiscard]] std::vector<std::string> changes_to(const Snapshot& later) const;

    bool operator==(const Snapshot&) const = default;

    std::map<std::string, Stamp> stamps;
};

/// By its name: whether a compiler or an interpreter reads it.
bool is_source_code(const std::filesystem::path& file);

/// Whether it is in the `bin` or `obj` of a project.
bool is_built(const std::filesystem::path& file);

/// The top of the git repository that an absolute folder is in, or else that folder.
std::filesystem::path repository_around(const std::filesystem::path& folder);

}  // namespace testtape
