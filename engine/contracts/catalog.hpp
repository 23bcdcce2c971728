#pragma once

#include <vector>

#include "engine/contracts/event.hpp"

namespace testtape {

/// A sink that remembers the sources, sessions and runs, for those that only have events to deal with.
class Catalog : public EventSink {
public:
    SourceId add_source(const Source& source) override { return add(sources_, source); }
    SessionId add_session(const Session& session) override { return add(sessions_, session); }
    RunId add_run(const Run& run) override { return add(runs_, run); }

    [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }
    [[nodiscard]] const std::vector<Session>& sessions() const { return sessions_; }
    [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }

    [[nodiscard]] const Session& session(SessionId id) const { return sessions_.at(id - 1); }
    [[nodiscard]] const Source& source_of(SessionId id) const { return sources_.at(session(id).source - 1); }

private:
    template <class T>
    static std::uint32_t add(std::vector<T>& items, const T& item) {
        items.push_back(item);
        return static_cast<std::uint32_t>(items.size());
    }

    std::vector<Source> sources_;
    std::vector<Session> sessions_;
    std::vector<Run> runs_;
};

}  // namespace testtape
