#pragma once

#include <string_view>

#include "schemas/keys.hpp"

/// The words for what the test platform's side shows of a run: result files, logs, console text and a live
/// recording. They are stored in tapes, so none may change.
///
/// A session is one invocation as one source saw it, and a run is one assembly in it. An event of the whole
/// session holds for each of its runs. Test::full_name is the platform's qualified name, and stays empty
/// where the source has only the display name, which is Test::name.
namespace testtape::platform {

inline constexpr std::string_view provider_id = keys::provider<"platform", "record">;

/// Source::kind
namespace kind {
inline constexpr std::string_view trx = keys::source<"trx", ".trx">;
inline constexpr std::string_view nunit2 = keys::source<"nunit2-xml", ".xml">;
inline constexpr std::string_view nunit3 = keys::source<"nunit3-xml", ".xml">;
inline constexpr std::string_view xunit = keys::source<"xunit-xml", ".xml">;
inline constexpr std::string_view junit = keys::source<"junit-xml", ".xml">;
inline constexpr std::string_view console = keys::source<"console", ".txt">;
/// Of a runner, a host or a collector.
inline constexpr std::string_view vstest_log = keys::source<"vstest-log", ".log">;
inline constexpr std::string_view mtp_log = keys::source<"mtp-log", ".diag">;
/// Test cases, from the server mode.
inline constexpr std::string_view mtp_discovery = keys::source<"mtp-discovery", " (discovery)">;
/// What `record` itself saw.
inline constexpr std::string_view command = keys::source<"command", " (command)">;
}  // namespace kind

/// Subject::role. The name is the path, or as much of it as the source has.
inline constexpr std::string_view assembly_role = keys::word<"assembly">;

/// Step::name, with Place::time where the source has a date and a zone. The end is stated only if the source
/// shows it, whether the run was aborted or not.
inline constexpr std::string_view run_step = keys::word<"run">;

/// Result::label of a result that a host took from its adapter and never sent on. Its outcome is unknown.
inline constexpr std::string_view unsent_label = keys::word<"unsent">;

/// Selection::stage and Selection::language of a filter string.
inline constexpr std::string_view request_stage = keys::word<"request">;
inline constexpr std::string_view filter_string = keys::word<"vstest-filter">;

/// Fact::group. Settings have vstest::setting_group.
namespace group {
inline constexpr std::string_view version = "version";
inline constexpr std::string_view run = "run";
inline constexpr std::string_view argument = "argument";        ///< Of the command; named 0, 1 and so on.
inline constexpr std::string_view environment = "environment";  ///< Only variables that change a run.
}  // namespace group

/// A Fact::name in group::environment.
inline constexpr std::string_view application_settings_variable =
    keys::fact<group::environment, "TESTINGPLATFORM_VSTESTBRIDGE_RUNSETTINGS_FILE", Keep::presence>;

/// Fact::name in group::version. An adapter that prints its version does so in a Log.
namespace version {
inline constexpr std::string_view sdk = keys::fact<group::version, "sdk", Keep::version>;
inline constexpr std::string_view platform = keys::fact<group::version, "platform", Keep::version>;
/// It comes with the project, and may be older.
inline constexpr std::string_view host = keys::fact<group::version, "host", Keep::version>;
inline constexpr std::string_view adapter = keys::fact<group::version, "adapter", Keep::version>;
inline constexpr std::string_view framework = keys::fact<group::version, "framework", Keep::version>;
/// Such as net8.0.
inline constexpr std::string_view target_framework =
    keys::fact<group::version, "target-framework", Keep::target_framework>;
}  // namespace version

/// Fact::name in group::run.
namespace fact {
/// `vstest` or `mtp`.
inline constexpr std::string_view platform = keys::fact<group::run, "platform", Keep::words>;
/// `nunit`, `xunit` or `mstest`.
inline constexpr std::string_view framework = keys::fact<group::run, "framework", Keep::words>;
/// Whose log this is: `runner`, `host` or `collector`.
inline constexpr std::string_view process = keys::fact<group::run, "process", Keep::words>;
/// `sources`, `tests` or `discovery`; or `attachments`, of a runner that only merges those of a run.
inline constexpr std::string_view request = keys::fact<group::run, "request", Keep::words>;
/// `effective`: the source states them all.
inline constexpr std::string_view settings = keys::fact<group::run, "settings", Keep::words>;
/// As one text.
inline constexpr std::string_view command_line =
    keys::fact<group::run, "command-line", Keep::command, "--settings">;
/// The command's.
inline constexpr std::string_view folder = keys::fact<group::run, "folder", Keep::nothing>;
/// `2026-03-01T09:15:02.545`, by the machine's clock, from a log that does not show its zone.
inline constexpr std::string_view local_start = keys::fact<group::run, "local-start", Keep::time>;
inline constexpr std::string_view runner_pid = keys::fact<group::run, "runner-pid", Keep::number>;
inline constexpr std::string_view host_pid = keys::fact<group::run, "host-pid", Keep::number>;
/// Of the command, or else of the runner.
inline constexpr std::string_view exit_code = keys::fact<group::run, "exit-code", Keep::number>;
/// That ended the command, by its number.
inline constexpr std::string_view signal = keys::fact<group::run, "signal", Keep::number>;
inline constexpr std::string_view host_exit_code = keys::fact<group::run, "host-exit-code", Keep::number>;
/// The source's last word on the run: `passed`, `failed` or `aborted`.
inline constexpr std::string_view verdict = keys::fact<group::run, "verdict", Keep::words>;
// The value of each of the next five is the source's message, in any language.
inline constexpr std::string_view aborted = keys::fact<group::run, "aborted", Keep::message>;
/// The host did.
inline constexpr std::string_view crashed = keys::fact<group::run, "crashed", Keep::message>;
/// No test matches the filter.
inline constexpr std::string_view no_match = keys::fact<group::run, "no-match", Keep::message>;
/// The assembly offers none.
inline constexpr std::string_view no_tests = keys::fact<group::run, "no-tests", Keep::message>;
/// An exception left the adapter.
inline constexpr std::string_view threw = keys::fact<group::run, "threw", Keep::message>;
/// The first error of a build that failed, as the build wrote it. Its session has no run of that project.
inline constexpr std::string_view build_failed = keys::fact<group::run, "build-failed", Keep::presence>;
/// `true`: the filter string is only the start of a longer one.
inline constexpr std::string_view filter_cut = keys::fact<group::run, "filter-cut", Keep::words>;
/// `true`: the source leaves out results on purpose, as a console does with those that passed.
inline constexpr std::string_view some_results = keys::fact<group::run, "some-results", Keep::words>;
/// `true`: the log's writer waits until each record is in the file, so that a crash loses none.
inline constexpr std::string_view written_at_once = keys::fact<group::run, "written-at-once", Keep::words>;
/// `true`: the session ran several assemblies, and names none of them.
inline constexpr std::string_view several_assemblies =
    keys::fact<group::run, "several-assemblies", Keep::words>;
/// The words of the values above.
inline constexpr std::string_view values = keys::word<
    "vstest mtp nunit xunit mstest tunit runner host collector sources tests discovery attachments "
    "effective passed failed aborted true">;
}  // namespace fact

/// Log::topic. The first three are for messages of the platform and of adapters, as they were written.
namespace topic {
inline constexpr std::string_view information = keys::topic<"information", Keep::message>;
inline constexpr std::string_view warning = keys::topic<"warning", Keep::message>;
inline constexpr std::string_view error = keys::topic<"error", Keep::message>;
/// A log's own record, which no analysis reads.
inline constexpr std::string_view record = keys::topic<"record", Keep::nothing>;
}  // namespace topic

/// Count::name in the totals of a console or a log. A result file's totals keep their writer's names.
namespace count {
inline constexpr std::string_view total = keys::word<"total">;
inline constexpr std::string_view passed = keys::word<"passed">;
inline constexpr std::string_view failed = keys::word<"failed">;
inline constexpr std::string_view skipped = keys::word<"skipped">;
}  // namespace count

/// Diagnostic::code
namespace damage {
inline constexpr std::string_view cut = keys::word<"cut">;                ///< The source ends early.
inline constexpr std::string_view unreadable = keys::word<"unreadable">;  ///< A part of it is lost.
}  // namespace damage

/// Result::status and Result::label, as platforms and result files write them.
inline constexpr std::string_view statuses = keys::word<
    "Passed Failed Skipped Inconclusive Warning Explicit Ignored Invalid Error Cancelled Pass Fail Skip "
    "NotRun Success Failure NotRunnable NotExecuted Aborted Timeout PassedButRunAborted Disconnected "
    "Completed InProgress Pending None NotFound disabled rerunFailure rerunError flakyFailure flakyError">;

}  // namespace testtape::platform
