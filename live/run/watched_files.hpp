#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "live/snapshot.hpp"

namespace testtape {

/// The files whose change starts a round of --watch.
class WatchedFiles {
public:
    /// Those in the current folder, or beside a target that lies elsewhere. With patterns, only those that
    /// match one.
    WatchedFiles(const std::vector<std::string>& targets, std::vector<std::string> patterns);

    /// After a round, with the files and folders that its build has read. What the round has written is no
    /// change, unless it is a source file, which its user may have saved meanwhile.
    void end_round(const std::set<std::string>& inputs);

    /// The files that have changed since the last round began. Empty also while they are being written.
    std::vector<std::string> take_changes();

    [[nodiscard]] std::size_t sources() const;

private:
    [[nodiscard]] Snapshot look() const;
    [[nodiscard]] bool is_source(const std::filesystem::path& file) const;

    std::vector<std::string> patterns_;
    std::set<std::filesystem::path> places_;
    Snapshot known_;
    Snapshot last_;
    std::set<std::string> written_;  ///< By the last round, as a log that is still being filled.
};

}  // namespace testtape
