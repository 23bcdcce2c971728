#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/event.hpp"
#include "replay/nunit/tree.hpp"
#include "replay/statements.hpp"
#include "replay/test_run.hpp"

// A trace is one source's events about one run, sorted by subject. It draws no conclusion.

namespace testtape::nunit {

/// One edge of a step: the line of its first witness, and the times of the first witnesses that have any.
struct Mark {
    std::uint32_t line = 0;
    std::optional<Ticks> clock;
    std::optional<Instant> time;
};

struct Span {
    std::optional<Mark> begin;
    std::optional<Mark> end;
};

/// A test that the caller named, or one that started.
struct Mention {
    SharedText id;
    SharedText name;
    SharedText full_name;
    std::uint32_t line = 0;
};

/// The result of a test case.
struct Finish {
    SharedText id;
    SharedText parent_id;
    SharedText full_name;
    SharedText status;
    SharedText label;
    SharedText site;
    SharedText message;
    std::optional<Ticks> duration;
    std::uint32_t line = 0;
    RunState state = RunState::unstated;
    Outcome outcome = Outcome::other;
    bool restated = false;
};

struct FinishedSuite {
    std::string parent_id;
    RunState state = RunState::unstated;
};

/// A test or a suite, as its result describes it.
struct Ended {
    Node node;
    SharedText parent_id;
};

/// What a call and a run in it can both have.
struct Notes {
    Statements facts;    ///< By group and name.
    Statements filters;  ///< By stage.
    Statements logs;     ///< By topic, with the entries that witness steps.
    std::map<std::string, Span, std::less<>> steps;
    std::optional<Stated> cancellation;

    [[nodiscard]] Span step(std::string_view name) const;
};

struct Damage {
    std::string code;
    Stated what;
};

/// One call of the adapter, which may cover several assemblies.
struct Call : Notes {
    Source source;
    std::vector<Damage> damage;  ///< The first of it, in the order of the lines.
    std::optional<Ticks> first_clock;
    std::optional<Ticks> last_clock;
    std::uint32_t last_line = 0;
    std::size_t runs = 0;

    /// The line that shows one of the shapes of schemas/nunit.hpp, or null.
    [[nodiscard]] const Stated* shape(std::string_view name) const;
};

struct Trace : Notes {
    const Call* call = nullptr;
    RunId id = 0;              ///< 0 if the call never came to an assembly.
    std::size_t position = 0;  ///< Among the runs of its call, from 0.
    Statements subjects;       ///< By role.
    std::vector<Mention> requested;
    Tree tree;
    std::vector<Mention> started;
    std::vector<Finish> finished;
    std::map<std::string, FinishedSuite, std::less<>> finished_suites;
    /// What each result says of its test or suite, kept if Explore had a filter. A run that lost its filter
    /// shows the whole assembly this way.
    std::deque<Ended> ran;
    std::optional<Stated> ran_assembly;
    std::optional<Instant> last_result;  ///< When the last of its tests and suites ended.
    std::vector<Count> totals;
    std::vector<std::uint32_t> unreadable;  ///< The lines of its parts that could not be read.
    std::uint32_t tree_end = 0;             ///< The line at which the tree ended well-formed.
    std::uint32_t closing = 0;              ///< The line of the engine's last closing event.

    /// The filter of a stage, as the run or else its call states it; null if neither does.
    [[nodiscard]] const Stated* filter(std::string_view stage) const;

    /// The assembly's path, or else its file name; empty if nothing names it.
    [[nodiscard]] std::string_view path() const;

    /// Whether this is a discovery request, which gives a tree and nothing else.
    [[nodiscard]] bool is_listing() const;

    /// Whether the model made it.
    [[nodiscard]] bool is_prediction() const;

    [[nodiscard]] Evidence at(std::uint32_t line, std::string shows) const {
        return {call->source.name, line, std::move(shows)};
    }
};

}  // namespace testtape::nunit
