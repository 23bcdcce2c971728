#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/event.hpp"
#include "replay/statements.hpp"
#include "replay/test_run.hpp"

// A witness is what one source on the platform's side states about one run, sorted by subject. It draws no
// conclusion.

namespace testtape::platform {

/// A test case that was requested, found or started.
struct Sighting {
    std::string id;
    std::string name;       ///< For display.
    std::string full_name;  ///< Empty if the source has none.
    std::uint32_t line = 0;
    std::optional<Instant> time;
};

struct Reported : Sighting {
    Outcome outcome = Outcome::other;
    std::string status;
    std::string label;
    std::string message;  ///< Of a failure, or the reason for another outcome.
    RunState state = RunState::unstated;
    std::optional<Instant> start;
    std::optional<Ticks> duration;
};

struct Message {
    Severity severity = Severity::note;
    Stated what;
};

struct StatedTotals {
    std::vector<Count> counts;
    std::uint32_t line = 0;

    [[nodiscard]] std::optional<std::int64_t> find(std::string_view name) const;
};

/// The start or the end of a run.
struct Moment {
    std::uint32_t line = 0;
    std::optional<Instant> time;
};

/// It includes what its session states for all of its runs, apart from tests and totals.
struct Witness {
    Source source;
    SessionId session = 0;
    RunId id = 0;                  ///< 0 if the session never came to an assembly.
    std::size_t session_runs = 0;  ///< The number of runs in its session.
    std::optional<Stated> assembly;
    std::optional<Stated> filter;
    Statements facts;     ///< By group and name.
    Statements settings;  ///< By path.
    std::vector<Message> messages;
    std::vector<Sighting> requested;
    std::vector<Sighting> found;
    std::vector<Sighting> started;
    std::vector<Reported> results;        ///< Of test cases,
    std::vector<Reported> suite_results;  ///< and of suites and of the parents of data rows.
    std::vector<StatedTotals> totals;
    std::vector<StatedTotals> session_totals;  ///< For all the runs of the session together.
    std::optional<Moment> begin;
    std::optional<Moment> end;
    std::optional<Stated> cancellation;
    std::vector<Stated> damage;

    /// One of the facts of group::run; null if it is not stated.
    [[nodiscard]] const Stated* fact(std::string_view name) const;

    [[nodiscard]] bool is(std::string_view kind) const { return source.kind == kind; }

    [[nodiscard]] Evidence at(std::uint32_t line, std::string shows) const {
        return {source.name, line, std::move(shows)};
    }
};

}  // namespace testtape::platform
