#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <optional>
#include "engine/store/store.hpp"
#include "replay/reqnroll/names.hpp"

// What a recording has about scenarios.

namespace testtape::reqnroll {

/// Keeps features, generated code, the attempts of Cucumber Messages, and the output of scenarios that
/// stopped.
std::unique_ptr<Tracker> make_tracker();

/// The result of a test that may be a scenario, from a source of any kind.
struct SeenResult {
    std::string source;
    SessionId session = 0;
    std::uint32_t batch = 0;
    TestName name;
    Result result;
};

inline bool has_stopped(std::optional<Outcome> outcome) {
    return outcome == Outcome::failed || outcome == Outcome::other;
}

/// Its names alone.
Test test_of(const Observation& seen);

/// Nothing if it can be no scenario. `found` is the same test as its discovery gave it, if any did.
std::optional<SeenResult> as_scenario(ObservationRef result, ObservationRef found);

/// A feature or its generated code, as a recording has it.
struct KeptFile {
    std::string path;
    std::string text;
    std::uint32_t batch = 0;
    bool in_messages = false;
};

/// One execution, as Cucumber Messages tell it.
struct SeenAttempt {
    const Record* record = nullptr;
    std::size_t feature = 0;  ///< In Scenarios::features.
    std::uint32_t line = 0;
    std::uint32_t step_line = 0;
    Result result;  ///< Its status is Cucumber's word.
};

struct Scenarios {
    explicit Scenarios(const Store& store);

    std::vector<KeptFile> features;
    std::vector<KeptFile> generated;
    std::vector<SeenAttempt> attempts;
    std::vector<std::string> damage;
};

}  // namespace testtape::reqnroll
