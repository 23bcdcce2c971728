#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "engine/contracts/catalog.hpp"
#include "replay/nunit/settings.hpp"
#include "replay/nunit/trace.hpp"

namespace testtape::nunit {

/// Sorts the events of the NUnit adapter's calls into traces, and those of runsettings into settings. It
/// keeps what the analysis needs, which leaves out the output and the stack traces.
class TraceFold {
public:
    TraceFold() = default;
    explicit TraceFold(std::shared_ptr<TextPool> pool) : pool_(std::move(pool)) {}

    /// `catalog` knows the event's session.
    void take(const Event& event, const Catalog& catalog);

    /// In the order of their sources. A call that never came to an assembly has one empty trace.
    [[nodiscard]] std::vector<const Trace*> traces() const;

    [[nodiscard]] std::vector<const Settings*> settings() const;

private:
    struct CallTraces {
        Call call;
        Trace without_run;
        std::map<RunId, Trace> runs;
    };

    std::shared_ptr<TextPool> pool_ = std::make_shared<TextPool>();
    std::map<SessionId, CallTraces> calls_;
    std::map<SessionId, Settings> settings_;
};

}  // namespace testtape::nunit
