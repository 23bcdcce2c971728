#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "engine/generations/file_lock.hpp"
#include "engine/generations/plan.hpp"

// A generation is a copy of a suite's files that never changes, named by the hash of their content.
// docs/generations.md has the layout of the store.

namespace testtape::generations {

/// Is asked again whenever the files have changed while they were copied.
using Planner = std::function<Plan()>;

/// Keeps a generation from being retired, by any process. It can be moved, and may outlive its store.
class Lease {
public:
    Lease(FileLock lock, Manifest manifest, std::filesystem::path folder);

    [[nodiscard]] const std::string& hash() const { return manifest_.hash; }
    [[nodiscard]] const Manifest& manifest() const { return manifest_; }
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }  ///< Absolute.
    [[nodiscard]] const std::filesystem::path& entry() const { return entry_; }    ///< Absolute.

private:
    FileLock lock_;
    Manifest manifest_;
    std::filesystem::path folder_;
    std::filesystem::path entry_;
};

/// Any number of threads and processes may use one folder at once.
class Store {
public:
    /// The folder is made by the first acquire().
    explicit Store(std::filesystem::path folder);

    /// Publishes the files, unless a sound generation has them. Throws Error.
    Lease acquire(const Planner& planner);

    /// Removes the obsolete generations that no run holds. Gives a line for each that could not be removed.
    std::vector<std::string> retire();

private:
    std::filesystem::path folder_;
};

}  // namespace testtape::generations
