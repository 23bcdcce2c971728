#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "analyzers/analysis.hpp"
#include "analyzers/history/history.hpp"
#include "engine/support/text.hpp"

namespace testtape {

struct RunDigest;

/// The verdicts of all runs in some files. One process at a time may have an index open. Each member throws
/// Error if the index is damaged or of another version, and it is then of no further use.
class HistoryIndex {
public:
    /// In memory if `file` is empty.
    explicit HistoryIndex(const std::filesystem::path& file = {});

    /// The stamp that each file was added with.
    [[nodiscard]] TextMap<std::string> files();

    /// `stamp` is any text that changes when the file does. A run that another file holds too counts once.
    /// If `file` is empty, each run is known by its own first file.
    void add(const std::string& file, const std::string& stamp, const Report& report);
    void remove(const std::string& file);

    /// The files from which History takes nothing: none of their results is among a test's latest
    /// History::runs_compared.
    [[nodiscard]] std::set<std::string> outdated_files();

    /// Saves the changes, and lets go of the file.
    [[nodiscard]] History snapshot(const History::Scope& scope) &&;

private:
    void load_ids();
    void sweep();
    std::int64_t store(const RunDigest& run);

    Database database_;
    bool has_ids_ = false;
    std::size_t unsaved_results_ = 0;
    std::int64_t last_id_ = 0;                                                    ///< Of a run or a test.
    std::map<std::int64_t, std::int64_t> runs_;                                   ///< By fingerprint.
    std::map<std::pair<std::string, std::string>, TextMap<std::int64_t>> tests_;  ///< By suite and variant.
};

}  // namespace testtape
