#pragma once

#include "engine/contracts/event.hpp"
#include "engine/secrets/secrets.hpp"

namespace testtape::secrets {

/// Passes all on without the secrets that are known by then. It stands before each tape of a live run.
class Masking final : public EventSink {
public:
    explicit Masking(EventSink& sink, const Secrets& secrets = known()) : sink_(&sink), secrets_(&secrets) {}

    SourceId add_source(const Source& source) override;
    SessionId add_session(const Session& session) override { return sink_->add_session(session); }
    RunId add_run(const Run& run) override { return sink_->add_run(run); }
    void append(const Event& event) override;

private:
    EventSink* sink_;
    const Secrets* secrets_;
};

}  // namespace testtape::secrets
