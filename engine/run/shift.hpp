#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/run/plan.hpp"
#include "engine/run/recovery.hpp"

namespace testtape::run {

/// A batch that waits for a host.
struct Job {
    Batch batch;
    std::set<std::size_t> subjects;  ///< As in Standings::Recheck.
    bool second_try = false;
    std::vector<std::size_t> crashes;  ///< Those that it may explain.

    [[nodiscard]] bool records(std::size_t item) const { return subjects.empty() || subjects.contains(item); }
};

/// A job in a host, and what has been heard of it.
struct Shift {
    Job job;
    Instant started;
    Instant heard;
    std::map<std::size_t, Instant> running;
    std::map<std::size_t, bool> failed;  ///< Of each item that has a result.
    std::optional<std::size_t> in_rows;  ///< An item that has given rows, and may have more.
    std::vector<std::size_t> overdue;
    Instant quiet_until;  ///< Nothing more is said of its slowness before then.
    bool stopping = false;
    bool is_past_tests = false;  ///< As in Said::ends_tests.
    bool fell_silent = false;
    bool given_up = false;  ///< Another host is to run its tests.
    std::string last_error;
    std::vector<std::string> faults;

    /// Returns false if the item was known to be running, as it is between its rows.
    bool begin(std::size_t item, Instant now);
    void finish(std::size_t item, bool is_row, Instant now);
    void close_rows();

    /// Notes the tests that have run for `limit`, or that the host has been silent between tests for
    /// `silence`. Returns whether either is so.
    bool is_overdue(Ticks limit, Ticks silence, Instant now);

    /// A sentence, if the host has been at one thing for a minute; and again whenever that time has doubled.
    std::optional<std::string> slowness(const Suite& suite, Instant now);

    [[nodiscard]] Leftovers leftovers() const;
};

}  // namespace testtape::run
