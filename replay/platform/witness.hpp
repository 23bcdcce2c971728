#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/event.hpp"
#include "replay/shared_text.hpp"
#include "replay/statements.hpp"
#include "replay/test_run.hpp"

// A witness is what one source on the platform's side states about one run, sorted by subject. It draws no
// conclusion.

namespace testtape::platform {

/// A test case that was requested, found or started.
struct Sighting {
    SharedText id;
    SharedText name;       ///< For display.
    SharedText full_name;  ///< Empty if the source has none.
    std::uint32_t line = 0;
    std::optional<Instant> time;

    /// The most telling name: the qualified one, with the arguments of a data row.
    [[nodiscard]] std::string title() const;
};

struct Reported : Sighting {
    Outcome outcome = Outcome::other;
    SharedText status;
    SharedText label;
    SharedText message;  ///< Of a failure, or the reason for another outcome.
    RunState state = RunState::unstated;
    std::optional<Instant> start;
    std::optional<Ticks> duration;

    /// An adapter that fails can report the assembly itself as a failed test.
    [[nodiscard]] bool is_of_assembly() const {
        return outcome == Outcome::failed && title().ends_with(".dll");
    }
};

struct StatedTotals {
    std::vector<Count> counts;
    std::uint32_t line = 0;

    [[nodiscard]] std::optional<std::int64_t> find(std::string_view name) const;
};

/// From the first moment that a source shows to the last.
struct Period {
    Ticks from{};  ///< Since 1970 if it is dated. Otherwise a time of day, in a zone that is not known.
    Ticks to{};
    bool dated = false;
};

/// It includes what its session states for all of its runs, apart from tests and totals.
struct Witness {
    Source source;
    SessionId session = 0;
    RunId id = 0;                              ///< 0 if the session never came to an assembly.
    std::size_t session_runs = 0;              ///< The number of runs in its session.
    std::span<const Witness* const> siblings;  ///< Those of its session, with itself.
    std::optional<Stated> assembly;
    std::optional<Stated> filter;
    Statements facts;            ///< By group and name.
    Statements settings;         ///< By path.
    Statements own_facts;        ///< Those that cannot be about another run of the session.
    std::vector<Stated> errors;  ///< The first error messages.
    std::vector<Sighting> requested;
    std::vector<Sighting> found;
    std::vector<Sighting> started;
    std::vector<Reported> results;        ///< Of test cases,
    std::vector<Reported> suite_results;  ///< and of suites and of the parents of data rows.
    std::vector<StatedTotals> totals;
    std::vector<StatedTotals> session_totals;  ///< For all the runs of the session together.
    std::optional<std::uint32_t> begin;        ///< The lines that show the run's start
    std::optional<std::uint32_t> end;          ///< and its end.
    std::optional<Period> period;
    std::optional<Stated> cancellation;
    std::vector<Stated> damage;
    std::vector<Stated> blemishes;  ///< Damage that lost nothing.
    /// The runs of a session may mix their results, so that some failures cannot be given to any of them. A
    /// further witness, which is no sibling, then has those. Each run and that witness itself point to it.
    const Witness* unplaced = nullptr;

    /// One of the facts of group::run; null if it is not stated.
    [[nodiscard]] const Stated* fact(std::string_view name) const;

    /// Whether it is of a request to list tests.
    [[nodiscard]] bool is_listing() const;

    /// Whether it is of no run: it has the unplaced results of a session, or a build that failed.
    [[nodiscard]] bool stands_apart() const;

    [[nodiscard]] bool is_log() const;
    [[nodiscard]] bool is_result_file() const;

    /// Whether this is the log of a test host, which has results before they reach the platform.
    [[nodiscard]] bool is_host_log() const;

    /// Whether its results are those that reached the platform, and not those of a host or an engine.
    [[nodiscard]] bool shows_reported() const;

    /// Whether it has every result that it was told of.
    [[nodiscard]] bool has_all_results() const;

    /// The platform's summary of this run alone; null if there is none.
    [[nodiscard]] const StatedTotals* summary() const;

    [[nodiscard]] bool is(std::string_view kind) const { return source.kind == kind; }

    [[nodiscard]] Evidence at(std::uint32_t line, std::string shows) const {
        return {source.name, line, std::move(shows)};
    }
};

}  // namespace testtape::platform
