#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include <map>
#include "replay/platform/run_sources.hpp"

namespace testtape::platform {

/// Why an adapter's record is not of the run that the other files show.
struct Staleness {
    std::string other_file;
    bool earlier = false;  ///< As against merely another.
    std::vector<Evidence> evidence;
};

/// Joins the files that are about one run.
class Merger {
public:
    /// What became of an adapter's own record.
    struct Placing {
        const RunSources* sources = nullptr;
        std::optional<Staleness> stale;
    };

    /// `own_records` are the adapters' own, of runs. Adds to `notices` what it could not settle.
    Merger(std::span<const Record* const> records, std::vector<Marks> own_records,
           std::vector<std::string>& notices);
    Merger(const Merger&) = delete;
    Merger& operator=(const Merger&) = delete;
    Merger(Merger&&) = delete;
    Merger& operator=(Merger&&) = delete;
    ~Merger() = default;

    /// One for each record.
    [[nodiscard]] const std::vector<Placing>& placings() const { return placings_; }

    /// The runs of which no adapter left a record, and the listings that belong to no run.
    [[nodiscard]] const std::vector<const RunSources*>& others() const { return others_; }

private:
    using Group = std::vector<const Marks*>;

    void add_sources(const Group& group);
    void find_stale_records(const std::vector<Group>& groups);
    void add_listings(std::span<const Marks> listings);
    void add_apart(std::span<const Record* const> records);
    void add_commands(std::span<const Record* const> commands);
    void find_invocations();
    void find_neighbours();

    std::vector<Marks> marks_;  ///< The records first.
    std::deque<RunSources> runs_;
    std::deque<std::vector<const RunSources*>> invocations_;
    std::map<std::pair<std::size_t, std::string>, std::vector<const RunSources*>> namesakes_;
    std::vector<Placing> placings_;
    std::vector<const RunSources*> others_;
};

}  // namespace testtape::platform
