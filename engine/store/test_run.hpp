#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <memory>
#include "engine/contracts/event.hpp"
#include "engine/store/store.hpp"
#include "engine/store/test_case.hpp"

// What a provider makes of a run's events, in words that every report understands. An empty optional always
// means that the evidence does not say.

namespace testtape {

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
    std::vector<const Record*> records;  ///< The most trusted first.
    std::vector<Detail> details;
    std::vector<ChainStep> steps;
    std::vector<TestCase> tests;
    std::shared_ptr<const Store> store;  ///< It holds the records, and the texts of the tests.

    /// Whether its tests were only listed.
    [[nodiscard]] bool is_listing() const { return !steps.empty() && steps.front().name == "DiscoverTests"; }
};

}  // namespace testtape
