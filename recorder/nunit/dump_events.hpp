#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>

#include "engine/contracts/event.hpp"

namespace testtape::nunit {

/// Where the parts of the dump reader send their events. It knows the current session, run and line.
class DumpEvents {
public:
    DumpEvents(SourceId source, EventSink& sink) : source_(source), sink_(&sink) {}

    void begin_session();
    [[nodiscard]] bool has_session() const { return place_.session != 0; }

    void begin_run();
    /// Begins a run unless there is one.
    void enter_run();
    /// What follows concerns the whole session.
    void leave_run() { place_.run = 0; }

    /// Sets the place of the events that follow.
    void move_to(std::uint32_t line, std::optional<Ticks> clock = {}, std::optional<Instant> time = {});

    void emit(EventBody body) { sink_->append({place_, std::move(body)}); }

    /// For an event that the caller uses again, which spares the allocations of its strings.
    void emit_again(Event& event) {
        event.place = place_;
        sink_->append(event);
    }

    void step(std::string_view name, Edge edge, std::string_view topic, std::string_view text = {});
    void subject(std::string_view role, std::string_view name);
    void selection(std::string_view stage, std::string_view language, std::string_view text);
    void opaque(std::string_view type, std::string_view data);
    void damage(std::string_view code, std::string text);

    /// Says nothing if the run already has this fact.
    void fact(std::string_view group, std::string_view name, std::string_view value);

    /// Says nothing if the session already has this shape.
    void shape(std::string_view name);
    [[nodiscard]] bool has_shape(std::string_view name) const { return shapes_.contains(name); }

private:
    SourceId source_;
    EventSink* sink_;
    Place place_;
    std::set<std::string_view> shapes_;
    std::set<std::tuple<std::string, std::string, std::string>> facts_;
};

}  // namespace testtape::nunit
