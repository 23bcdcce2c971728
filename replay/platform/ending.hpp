#pragma once

#include <cstdint>

#include "replay/platform/run_sources.hpp"

namespace testtape::platform {

enum class Ending : std::uint8_t {
    unknown,
    finished,
    stopped,  ///< Early, as the user wished.
    // From here on the run broke off.
    crashed,
    threw,  ///< An exception ended the adapter's work.
    cancelled,
    aborted,
    silent,  ///< The command ended, and the run's log just stops.
};

struct End {
    Ending how = Ending::unknown;
    SourcedFact said;  ///< Of a run that ended early: the fullest statement of why.
    /// The evidence does not say whether it was this run that broke off, or another of its command.
    bool shared = false;
    SourcedFact after_hang;    ///< The message of a watchdog that ended the host.
    std::string_view meaning;  ///< If `said` is an exit code: what it stands for.
    bool killed = false;       ///< A signal from outside ended the host.

    [[nodiscard]] bool broke_off() const { return how > Ending::stopped; }
};

End end_of(const RunSources& sources);

}  // namespace testtape::platform
