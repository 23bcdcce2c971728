#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/contracts/recording.hpp"
#include "engine/contracts/test.hpp"
#include "engine/contracts/values.hpp"

// Events say what a source states, never what follows from it: conclusions are drawn when a tape is read, so
// that a better analyzer improves old tapes. Each provider lists its words for the strings in schemas/.

namespace testtape {

/// The caller named this test.
struct TestRequested {
    Test test;
    bool operator==(const TestRequested&) const = default;
};

/// Discovery gave this node. Parents come before their children.
struct TestFound {
    Test test;
    bool operator==(const TestFound&) const = default;
};

struct TestStarted {
    Test test;
    bool operator==(const TestStarted&) const = default;
};

/// A result need not follow a start.
struct TestFinished {
    Test test;
    Result result;
    bool operator==(const TestFinished&) const = default;
};

/// Names what a run is about, such as an assembly. A source may do so several times, and not always alike.
struct Subject {
    std::string role;
    std::string name;
    bool operator==(const Subject&) const = default;
};

/// A setting, a version or another named value.
struct Fact {
    std::string group;
    std::string name;
    std::string value;
    bool operator==(const Fact&) const = default;
};

enum class Edge : std::uint8_t { begin = 0, end = 1 };

/// A step of the provider's work began or ended. Several log entries may witness one edge.
struct Step {
    std::string name;
    Edge edge = Edge::begin;
    std::string topic;  ///< The witness,
    std::string text;   ///< and what it said.
    bool operator==(const Step&) const = default;
};

/// The filter in force at one stage.
struct Selection {
    std::string stage;
    std::string language;
    std::string text;
    bool operator==(const Selection&) const = default;
};

/// Text that a test wrote while it ran.
struct Output {
    std::string test_id;
    std::string test_name;
    std::string stream;
    std::string text;
    bool operator==(const Output&) const = default;
};

struct Count {
    std::string name;
    std::int64_t value = 0;
    bool operator==(const Count&) const = default;
};

/// The source's own summary of a run, which may disagree with its results.
struct Totals {
    std::vector<Count> counts;
    bool operator==(const Totals&) const = default;
};

struct Log {
    std::string topic;
    std::string text;
    bool operator==(const Log&) const = default;
};

/// The run was told to stop.
struct Cancellation {
    std::string topic;
    std::string text;
    bool operator==(const Cancellation&) const = default;
};

/// A remark by the reader about the source itself. An error means that evidence is missing at this place.
struct Diagnostic {
    Severity severity = Severity::note;
    std::string code;
    std::string text;
    bool operator==(const Diagnostic&) const = default;
};

/// Something that the reader has no event for, kept as it was.
struct Opaque {
    Payload payload;
    bool operator==(const Opaque&) const = default;
};

using EventBody = std::variant<Log, TestRequested, TestFound, TestStarted, TestFinished, Subject, Fact, Step,
                               Selection, Output, Totals, Cancellation, Diagnostic, Opaque>;

/// Where and when an event belongs.
struct Place {
    SessionId session = 0;
    RunId run = 0;           ///< 0: the event concerns the whole session.
    std::uint32_t line = 0;  ///< In the session's source, from 1; 0 if it has no lines.
    std::optional<Instant> time;
    std::optional<Ticks> clock;  ///< Time of day, from a source that gives neither date nor zone.
    bool operator==(const Place&) const = default;
};

struct Event {
    Place place;
    EventBody body;
    bool operator==(const Event&) const = default;
};

/// Whatever takes a recording: a tape, or an analysis. The `add` calls number what they are given from 1, and
/// come before the events that use the number. Arguments are not kept by reference. One thread at a time.
class EventSink {
public:
    EventSink() = default;
    EventSink(const EventSink&) = delete;
    EventSink& operator=(const EventSink&) = delete;
    EventSink(EventSink&&) = delete;
    EventSink& operator=(EventSink&&) = delete;
    virtual ~EventSink() = default;

    virtual SourceId add_source(const Source& source) = 0;
    virtual SessionId add_session(const Session& session) = 0;
    virtual RunId add_run(const Run& run) = 0;
    virtual void append(const Event& event) = 0;
};

}  // namespace testtape
