#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/contracts/values.hpp"

namespace testtape {

enum class RunState : std::uint8_t {
    unstated = 0,
    runnable = 1,
    on_request = 2,  ///< Runs only when it is asked for by itself.
    ignored = 3,     ///< Switched off by its author.
    skipped = 4,     ///< Does not apply here, as on another platform.
    invalid = 5,     ///< Cannot run as it is written.
};

/// A test case or a suite, as one event describes it. What the source leaves out stays empty.
struct Test {
    std::string id;  ///< Unique among the tests of a run. Names need not be.
    std::string parent_id;
    std::string name;
    std::string full_name;
    bool suite = false;
    std::string type;  ///< The provider's word for this kind of node.
    std::string class_name;
    std::string method_name;
    RunState state = RunState::unstated;
    std::string skip_reason;
    std::vector<Field> properties;  ///< Categories and other traits; a name may repeat.
    Payload payload;
    bool operator==(const Test&) const = default;
};

/// A file that a test left, by location or inline.
struct Attachment {
    std::string name;
    std::string location;
    std::string content_type;
    std::string content;
    bool operator==(const Attachment&) const = default;
};

enum class Outcome : std::uint8_t { other = 0, passed = 1, failed = 2, skipped = 3, not_run = 4 };

struct Result {
    Outcome outcome = Outcome::other;
    std::string status;  ///< The provider's word for the outcome,
    std::string label;   ///< and its refinement.
    /// Taken from a closing summary, because no earlier event said the same.
    bool restated = false;
    std::optional<Instant> start;
    std::optional<Instant> end;
    std::optional<Ticks> duration;
    std::string message;  ///< Of a failure.
    std::string stack_trace;
    std::string reason;  ///< For any other outcome.
    std::string output;
    std::vector<Attachment> attachments;
    bool operator==(const Result&) const = default;
};

}  // namespace testtape
