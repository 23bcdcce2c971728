#pragma once

#include <deque>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "engine/contracts/catalog.hpp"
#include "replay/platform/witness.hpp"

namespace testtape::platform {

/// Sorts the events of result files, logs and console text into witnesses. It keeps what the analysis needs,
/// which leaves out the output and the stack traces.
class WitnessFold {
public:
    WitnessFold() = default;
    explicit WitnessFold(std::shared_ptr<TextPool> pool) : pool_(std::move(pool)) {}

    /// `catalog` knows the event's session.
    void take(const Event& event, const Catalog& catalog);

    /// In the order of their sources. A session that never came to an assembly has one. No event may follow.
    [[nodiscard]] std::vector<const Witness*> witnesses() const;

private:
    struct Hearing {
        Witness whole;             ///< What is stated of the whole session.
        std::deque<Witness> runs;  ///< One that only an adapter's message names has no id.
        std::optional<Witness> unplaced;
        std::map<RunId, Witness*> by_id;
        std::vector<const Witness*> all;  ///< Once it is closed.
        std::vector<Witness*> exploring;  ///< They have started, and their counts are yet to come.
        Witness* gave_up = nullptr;       ///< The next message is its exception's.
        bool closed = false;

        Witness& run(RunId id);
        Witness& run_of(std::string_view assembly, std::uint32_t line);
        void hear(const Log& message, const Place& place);
        void gather_unplaced();
        void close();
    };

    std::shared_ptr<TextPool> pool_ = std::make_shared<TextPool>();
    mutable std::map<SessionId, Hearing> sessions_;
};

}  // namespace testtape::platform
