#pragma once

#include <string_view>

/// The words for a run that testtape makes or follows itself, of any framework. They are stored in tapes, so
/// none may change.
///
/// A session is one command, and a run is one suite in it, such as an assembly. Each test of the suite is
/// found once, asked for or not. Starts and results have its id. Test::full_name is the name by which people
/// and history know a test or a row of its data, and Test::name the short one.
namespace testtape::run {

inline constexpr std::string_view provider_id = "run";
inline constexpr std::string_view source_kind = "run";

/// Subject::role. The name is the path by which the user knows the suite.
inline constexpr std::string_view suite_role = "suite";

/// Selection::stage. Its language is the framework's.
inline constexpr std::string_view request_stage = "request";

/// Fact::group
inline constexpr std::string_view group = "run";

/// Fact::name. Those of the session hold for each of its runs.
namespace fact {
inline constexpr std::string_view framework = "framework";
inline constexpr std::string_view platform = "platform";
inline constexpr std::string_view variant = "variant";  ///< Tells apart builds of one suite.
inline constexpr std::string_view generation = "generation";
inline constexpr std::string_view jobs = "jobs";
inline constexpr std::string_view strategy = "strategy";
inline constexpr std::string_view shard = "shard";  ///< `2/3`
inline constexpr std::string_view command_line = "command-line";
inline constexpr std::string_view exit_code = "exit-code";
/// `discovery` if nothing was to be run, and `failed` if only the tests that had failed were.
inline constexpr std::string_view request = "request";
}  // namespace fact

/// Step::name. Each has Place::time, unless it was read from a file that tells no times.
namespace step {
inline constexpr std::string_view session = "session";  ///< Its end is stated only if it was reached.
inline constexpr std::string_view discovery = "discovery";
inline constexpr std::string_view batch =
    "batch";  ///< The topic is the worker, the text its plan or its end.
/// Of a workflow. The topic is its name, and the text of its end `passed`, `failed` or `skipped`; or `ended`,
/// for tests of which not all passed.
inline constexpr std::string_view task = "task";
}  // namespace step

/// Log::topic. That of a Cancellation is `warning` if it is by design.
namespace topic {
inline constexpr std::string_view information = "information";
inline constexpr std::string_view warning = "warning";
inline constexpr std::string_view error = "error";  ///< It fails the run, as when a file cannot be collected.
inline constexpr std::string_view crash = "crash";  ///< A host ended early, and no test was shown to be why.
inline constexpr std::string_view throttled = "throttled";
/// The text is the full name of a test that failed when spread over hosts, and passed in its suite's own
/// order.
inline constexpr std::string_view spread = "spread";
inline constexpr std::string_view slow = "slow";  ///< A test has been running for long, and is left to go on.
}  // namespace topic

/// Test::type of an entry that stands for the tests of a file or a folder that was not loaded. Their full
/// names would start with its own.
inline constexpr std::string_view unread_type = "unread";

/// Payload::type of a test, at version 1.
inline constexpr std::string_view test_payload = "run/test";

/// The names of its fields.
namespace field {
// Of a test that was found:
inline constexpr std::string_view left_out = "left-out";  ///< Why it was not asked for, as a clause.
inline constexpr std::string_view shard = "shard";        ///< The one that it belongs to, from 1.
inline constexpr std::string_view file = "file";
inline constexpr std::string_view line = "line";
/// Of an entry of unread_type, for each test that its source text defines: the full name that it would have.
inline constexpr std::string_view defines = "defines";
// Of a result:
inline constexpr std::string_view worker = "worker";
inline constexpr std::string_view attempt = "attempt";  ///< From 1. A row's last attempt is its verdict.
}  // namespace field

/// Result::label, where the result is not the framework's own.
namespace label {
inline constexpr std::string_view timeout = "timeout";
inline constexpr std::string_view crash = "crash";
inline constexpr std::string_view framework_error = "framework-error";
inline constexpr std::string_view withheld = "withheld";  ///< Skipped, and never given to a host.
inline constexpr std::string_view unasked = "unasked";    ///< A host ran it outside its batch.
inline constexpr std::string_view unreached =
    "unreached";  ///< The framework stopped, or gave up its fixture.
/// It passes in a host of its own, and fails each time where it stands in its suite.
inline constexpr std::string_view order_dependent = "order-dependent";
// These refine a framework's own result:
inline constexpr std::string_view setup = "setup";               ///< It failed before its body.
inline constexpr std::string_view passed_over = "passed-over";   ///< It was skipped before its body.
inline constexpr std::string_view expected_failure = "xfailed";  ///< Skipped, after its body failed.
}  // namespace label

}  // namespace testtape::run
