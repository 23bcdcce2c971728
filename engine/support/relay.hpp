#pragma once

#include <functional>
#include <utility>

#include "engine/contracts/catalog.hpp"

namespace testtape {

/// Passes all on to a sink that has had nothing yet, and then shows each event to a listener.
class Relay final : public Catalog {
public:
    Relay(EventSink& sink, std::function<void(const Event&)> listener)
        : sink_(&sink), listener_(std::move(listener)) {}

    SourceId add_source(const Source& source) override {
        sink_->add_source(source);
        return Catalog::add_source(source);
    }

    SessionId add_session(const Session& session) override {
        sink_->add_session(session);
        return Catalog::add_session(session);
    }

    RunId add_run(const Run& run) override {
        sink_->add_run(run);
        return Catalog::add_run(run);
    }

    void append(const Event& event) override {
        sink_->append(event);
        listener_(event);
    }

private:
    EventSink* sink_;
    std::function<void(const Event&)> listener_;
};

}  // namespace testtape
