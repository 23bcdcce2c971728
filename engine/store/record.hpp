#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/event.hpp"
#include "engine/store/observations.hpp"
#include "engine/store/statements.hpp"

namespace testtape {

/// From the first moment that a source shows to the last.
struct Period {
    Ticks from{};  ///< Since 1970 if it is dated. Otherwise a time of day, in a zone that is not known.
    Ticks to{};
    bool dated = false;
};

/// Makes `period` hold `more` too. Times with a date count before those without.
void widen(std::optional<Period>& period, const Period& more);

struct StatedTotals {
    std::vector<Count> counts;
    std::uint32_t line = 0;

    [[nodiscard]] std::optional<std::int64_t> find(std::string_view name) const;
};

struct StatedStep : Step {
    Place place;
    std::size_t results = 0;  ///< The number that came before it.
};

/// A message, a cancellation or a remark of the reader.
struct Message : Stated {
    std::string topic;
};

struct StatedPayload : Payload {
    Place place;
};

/// What one source states about one run, sorted by subject. It draws no conclusion.
///
/// A source states some things of a whole session, such as a command that ran several assemblies. They are in
/// a record of their own, which stands for the run where the session never came to one.
struct Record {
    Record(Source its_source, std::string its_provider, TextPool& texts)
        : source(std::move(its_source)),
          provider(std::move(its_provider)),
          requested(*this, texts),
          found(*this, texts),
          started(*this, texts),
          results(*this, texts),
          suite_results(*this, texts) {}

    Source source;
    std::string provider;
    SessionId session_id = 0;
    RunId id = 0;                     ///< 0 unless the recording numbers this run.
    const Record* session = this;     ///< That of its whole session.
    std::vector<const Record*> runs;  ///< Of a session.

    Statements subjects;                  ///< By role.
    Statements facts;                     ///< By group and name.
    Statements filters;                   ///< By stage, and by stage and language.
    Statements logs;                      ///< By topic.
    std::vector<Message> messages;        ///< Those that a Tracker keeps.
    std::vector<StatedPayload> payloads;  ///< The same.
    std::vector<StatedStep> steps;
    std::vector<StatedTotals> totals;
    std::optional<Message> cancellation;
    std::vector<Message> damage;     ///< Where evidence is missing.
    std::vector<Message> blemishes;  ///< Damage that lost nothing.

    Observations requested;
    Observations found;  ///< Suites too, before their children.
    Observations started;
    Observations results;
    Observations suite_results;                 ///< With those of the parents of data rows.
    std::vector<std::pair<Text, Text>> output;  ///< That came apart from a result, by the id of its test.

    std::optional<std::uint32_t> begin;  ///< The lines that show the run's start
    std::optional<std::uint32_t> end;    ///< and its end.
    std::optional<Period> period;
    std::optional<Instant> last_test_event;  ///< When the source last told of a start or a result,
    std::optional<Instant> last_result_end;  ///< and the latest end that a result states.

    // Of a session, with its runs:
    std::optional<Ticks> first_clock;
    std::optional<Ticks> last_clock;
    std::uint32_t last_line = 0;

    /// Its own, or else its session's; null if neither states it. Without a group, it is a fact of the run.
    [[nodiscard]] const Stated* fact(std::string_view group, std::string_view name) const;
    [[nodiscard]] const Stated* fact(std::string_view name) const;

    /// The same for the filter in force at a stage.
    [[nodiscard]] const Stated* filter(std::string_view stage) const;

    /// The first statement of this edge of a step; null if there is none.
    [[nodiscard]] const StatedStep* step(std::string_view name, Edge edge) const;

    [[nodiscard]] bool is(std::string_view kind) const { return source.kind == kind; }
    [[nodiscard]] Evidence at(std::uint32_t line, std::string shows) const {
        return {source.name, line, std::move(shows)};
    }
};

}  // namespace testtape
