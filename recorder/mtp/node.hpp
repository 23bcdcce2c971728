#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/event.hpp"

namespace testtape::mtp {

/// Node::state, in the words of the server mode.
namespace state {
inline constexpr std::string_view discovered = "discovered";
inline constexpr std::string_view in_progress = "in-progress";
inline constexpr std::string_view passed = "passed";
inline constexpr std::string_view skipped = "skipped";
inline constexpr std::string_view failed = "failed";
inline constexpr std::string_view error = "error";
inline constexpr std::string_view timed_out = "timed-out";
inline constexpr std::string_view canceled = "canceled";
}  // namespace state

/// One update of a test case, from the log or from the server mode.
struct Node {
    std::string uid;  ///< Under NUnit, tests of one full name share it.
    std::string display_name;
    std::string state;
    std::string vstest_name;  ///< The fully qualified name, where the bridge from VSTest passes it on.
    std::string type;         ///< With its namespace.
    std::string method;
    std::vector<Field> traits;  ///< A category is a name with no value.
    bool superseded = false;    ///< By a retry.
    std::optional<Ticks> duration;
    std::string message;
    std::string stack_trace;
    std::string standard_output;
    std::string standard_error;
};

/// How a framework makes the name that FullyQualifiedName means in a filter.
enum class Naming : std::uint8_t {
    by_method,  ///< The type and the method.
    nunit,      ///< Freely. The adapter uses it as the uid from 5.1 on.
};

Test test_of(const Node& node, Naming naming);

/// TestFound, TestStarted or TestFinished.
EventBody event_of(const Node& node, Naming naming);

}  // namespace testtape::mtp
