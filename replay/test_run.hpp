#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/contracts/event.hpp"
#include "replay/shared_text.hpp"

// What a provider makes of a run's events, in words that every report understands. An empty optional always
// means that the evidence does not say.

namespace testtape {

/// A place in a source, and what stands there.
struct Evidence {
    std::string file;
    std::uint32_t line = 0;
    std::string shows;
};

enum class Known : std::uint8_t { recorded, inferred, predicted };

/// A fork in the provider's work.
struct Decision {
    std::string question;
    std::vector<std::string> branches;
    std::optional<std::size_t> taken;
};

struct ChainStep {
    std::string name;
    Known known = Known::recorded;
    bool finished = true;  ///< False if the evidence shows its start but no normal end.
    std::optional<std::string> filter_in;
    std::optional<std::string> filter_out;
    std::vector<Count> counts;
    std::optional<Instant> time;
    std::optional<Ticks> clock;  ///< Local time of day, where the source has no date.
    std::optional<Ticks> duration;
    std::uint32_t line = 0;           ///< In the run's first file; 0 for an inferred step.
    std::vector<Decision> decisions;  ///< Taken before the next step, which may be the first of `steps`.
    std::vector<ChainStep> steps;
};

struct TestCase {
    SharedText id;
    SharedText name;
    std::optional<Outcome> outcome;
    std::optional<bool> asked;     ///< The user's filter or selection covers it.
    std::optional<bool> executed;  ///< Its body ran.
    std::optional<bool> reported;  ///< Its result reached the platform.
    bool on_request = false;       ///< It runs only when it is asked for by itself.
    std::optional<Ticks> duration;
    SharedText message;  ///< Of a failure, or the reason for another outcome.
};

/// A property of the whole run, such as a version, and how it is known.
struct Detail {
    std::string name;
    std::optional<std::string> value;
    Known known = Known::recorded;
    std::vector<Evidence> evidence;
    std::string step;  ///< That it describes; empty for the whole run.
};

/// One subject, such as an assembly, in one invocation, from all the files that are about it.
struct TestRun {
    std::string provider;
    std::string assembly;
    std::optional<std::string> scenario;
    bool complete = false;  ///< The evidence is whole, and shows a normal end.
    std::vector<std::string> files;
    std::vector<RunId> recorded_runs;
    std::vector<Detail> details;
    std::vector<ChainStep> steps;
    std::vector<TestCase> tests;
};

}  // namespace testtape
