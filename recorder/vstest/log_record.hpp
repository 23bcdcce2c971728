#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/contracts/event.hpp"

namespace testtape::vstest {

/// Where a record is in its log.
struct Stamp {
    std::uint32_t line = 0;
    Instant local;  ///< The machine's date and clock, as if its zone were UTC.
};

/// `TpTrace LEVEL: 0 : PID, THREAD, DATE, CLOCK, TICKS, PROGRAM, TEXT`
struct Record {
    std::string_view level;
    std::int64_t pid = 0;
    std::int64_t thread = 0;
    Stamp stamp;
    std::string_view program;
    std::string_view text;  ///< It may span lines.

    [[nodiscard]] bool is_verbose() const { return level == "Verbose"; }

    /// What follows `opening`, if the text starts with it.
    [[nodiscard]] std::optional<std::string_view> after(std::string_view opening) const;
};

inline constexpr std::string_view record_opening = "TpTrace ";

/// The first record after a rotation starts at its process id: what stands before that is never written.
inline constexpr std::string_view lost_level = "Unknown";

/// Nothing unless the text starts with a record's whole head.
std::optional<Record> parse_record(std::string_view text);

/// The part of the text between the first `opening` and the next `closing`, or the end.
std::optional<std::string_view> between(std::string_view text, std::string_view opening,
                                        std::string_view closing);

/// Takes the events of one process, and gives each the line and time of the record in hand. A log does not
/// name its zone, so they wait until something shows it.
class Stamper final : public EventSink {
public:
    Stamper(SourceId source, EventSink& sink) : source_(source), sink_(&sink) {}

    SourceId add_source(const Source& source) override { return sink_->add_source(source); }
    SessionId add_session(const Session& session) override { return sink_->add_session(session); }
    RunId add_run(const Run& run) override { return sink_->add_run(run); }
    void append(const Event& event) override { state(event.place, event.body); }

    /// Adds a session, with the facts that every log gives. `process` is empty if it is of no known kind.
    Place open_session(std::string_view process);

    void state(const Place& place, EventBody body) { state(place, std::move(body), stamp_); }
    void state(const Place& place, EventBody body, const Stamp& stamp);
    void state_fact(const Place& place, std::string_view name, std::string_view value);

    /// Stores a record that gave no other event, up to where it comes to environment variables.
    void keep(const Place& place, const Record& record);

    [[nodiscard]] const Stamp& stamp() const { return stamp_; }
    void move_to(const Stamp& stamp) { stamp_ = stamp; }

    /// The record in hand was written at about this time.
    void written_near(Instant time);

    /// No event waits for the zone any longer.
    void release();

private:
    void pass_on(Event& event, Instant local);

    SourceId source_;
    EventSink* sink_;
    Stamp stamp_;
    std::optional<Ticks> zone_;
    bool waiting_ = true;
    std::vector<std::pair<Event, Instant>> held_;
};

}  // namespace testtape::vstest
