#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "live/os/deadline.hpp"
#include "live/snapshot.hpp"

namespace testtape {

/// The files whose change starts a round of --watch.
class WatchedFiles {
public:
    /// Those in the current folder, or beside a target that lies elsewhere. With patterns, only those that
    /// match one.
    WatchedFiles(const std::vector<std::string>& targets, std::vector<std::string> patterns);

    /// After a round, with the files and folders that its build has read. What the round has written is no
    /// change, unless it is a source file with a new content, which its user may have saved meanwhile.
    void end_round(const std::set<std::string>& inputs);

    /// The files that have changed since the last round began. Empty also while they are being written.
    std::vector<std::string> take_changes();

    [[nodiscard]] std::size_t sources() const;

private:
    [[nodiscard]] Snapshot look() const;
    [[nodiscard]] bool is_source(const std::filesystem::path& file) const;

    void forget_written();

    std::vector<std::string> patterns_;
    std::set<std::filesystem::path> places_;
    Snapshot known_;
    Snapshot last_;
    std::set<std::string> written_;        ///< By the last round, which may not have closed them
    Deadline settled_{TimeLimit::zero()};  ///< before this.
    std::map<std::string, std::size_t>
        contents_;  ///< A hash of each source file that has changed during a round.
};

}  // namespace testtape
