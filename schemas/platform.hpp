#pragma once

#include <string_view>

/// The words for what the test platform's side shows of a run: result files, logs, console text and a live
/// recording. They are stored in tapes, so none may change.
///
/// A session is one invocation as one source saw it, and a run is one assembly in it. An event of the whole
/// session holds for each of its runs. Test::full_name is the platform's qualified name, and stays empty
/// where the source has only the display name, which is Test::name.
namespace testtape::platform {

inline constexpr std::string_view provider_id = "platform";

/// Source::kind
namespace kind {
inline constexpr std::string_view trx = "trx";
inline constexpr std::string_view nunit2 = "nunit2-xml";
inline constexpr std::string_view nunit3 = "nunit3-xml";
inline constexpr std::string_view xunit = "xunit-xml";
inline constexpr std::string_view junit = "junit-xml";
inline constexpr std::string_view console = "console";
inline constexpr std::string_view vstest_log = "vstest-log";  ///< Of a runner, a host or a collector.
inline constexpr std::string_view mtp_log = "mtp-log";
inline constexpr std::string_view mtp_discovery = "mtp-discovery";  ///< Test cases, from the server mode.
inline constexpr std::string_view command = "command";              ///< What `record` itself saw.
}  // namespace kind

/// Subject::role. The name is the path, or as much of it as the source has.
inline constexpr std::string_view assembly_role = "assembly";

/// Step::name, with Place::time where the source has a date and a zone. The end is stated only if the source
/// shows it, whether the run was aborted or not.
inline constexpr std::string_view run_step = "run";

/// Result::label of a result that a host took from its adapter and never sent on. Its outcome is unknown.
inline constexpr std::string_view unsent_label = "unsent";

/// Selection::stage and Selection::language of a filter string.
inline constexpr std::string_view request_stage = "request";
inline constexpr std::string_view filter_string = "vstest-filter";

/// Fact::group. Settings have vstest::setting_group.
namespace group {
inline constexpr std::string_view version = "version";
inline constexpr std::string_view run = "run";
inline constexpr std::string_view argument = "argument";        ///< Of the command; named 0, 1 and so on.
inline constexpr std::string_view environment = "environment";  ///< Only variables that change a run.
}  // namespace group

/// A Fact::name in group::environment.
inline constexpr std::string_view application_settings_variable =
    "TESTINGPLATFORM_VSTESTBRIDGE_RUNSETTINGS_FILE";

/// Fact::name in group::version. An adapter that prints its version does so in a Log.
namespace version {
inline constexpr std::string_view sdk = "sdk";
inline constexpr std::string_view platform = "platform";
inline constexpr std::string_view host = "host";  ///< It comes with the project, and may be older.
inline constexpr std::string_view adapter = "adapter";
inline constexpr std::string_view framework = "framework";
inline constexpr std::string_view target_framework = "target-framework";  ///< Such as net8.0.
}  // namespace version

/// Fact::name in group::run.
namespace fact {
inline constexpr std::string_view platform = "platform";    ///< `vstest` or `mtp`.
inline constexpr std::string_view framework = "framework";  ///< `nunit`, `xunit` or `mstest`.
/// Whose log this is: `runner`, `host` or `collector`.
inline constexpr std::string_view process = "process";
/// `sources`, `tests` or `discovery`; or `attachments`, of a runner that only merges those of a run.
inline constexpr std::string_view request = "request";
inline constexpr std::string_view settings = "settings";  ///< `effective`: the source states them all.
inline constexpr std::string_view command_line = "command-line";  ///< As one text.
inline constexpr std::string_view folder = "folder";              ///< The command's.
/// `2026-03-01T09:15:02.545`, by the machine's clock, from a log that does not show its zone.
inline constexpr std::string_view local_start = "local-start";
inline constexpr std::string_view runner_pid = "runner-pid";
inline constexpr std::string_view host_pid = "host-pid";
inline constexpr std::string_view exit_code = "exit-code";  ///< Of the command, or else of the runner.
inline constexpr std::string_view signal = "signal";        ///< That ended the command, by its number.
inline constexpr std::string_view host_exit_code = "host-exit-code";
/// The source's last word on the run: `passed`, `failed` or `aborted`.
inline constexpr std::string_view verdict = "verdict";
// The value of each of the next five is the source's message, in any language.
inline constexpr std::string_view aborted = "aborted";
inline constexpr std::string_view crashed = "crashed";    ///< The host did.
inline constexpr std::string_view no_match = "no-match";  ///< No test matches the filter.
inline constexpr std::string_view no_tests = "no-tests";  ///< The assembly offers none.
inline constexpr std::string_view threw = "threw";        ///< An exception left the adapter.
/// The first error of a build that failed, as the build wrote it. Its session has no run of that project.
inline constexpr std::string_view build_failed = "build-failed";
/// `true`: the filter string is only the start of a longer one.
inline constexpr std::string_view filter_cut = "filter-cut";
/// `true`: the source leaves out results on purpose, as a console does with those that passed.
inline constexpr std::string_view some_results = "some-results";
/// `true`: the log's writer waits until each record is in the file, so that a crash loses none.
inline constexpr std::string_view written_at_once = "written-at-once";
/// `true`: the session ran several assemblies, and names none of them.
inline constexpr std::string_view several_assemblies = "several-assemblies";
}  // namespace fact

/// Log::topic. The first three are for messages of the platform and of adapters, as they were written.
namespace topic {
inline constexpr std::string_view information = "information";
inline constexpr std::string_view warning = "warning";
inline constexpr std::string_view error = "error";
inline constexpr std::string_view record = "record";  ///< A log's own record, which no analysis reads.
}  // namespace topic

/// Count::name in the totals of a console or a log. A result file's totals keep their writer's names.
namespace count {
inline constexpr std::string_view total = "total";
inline constexpr std::string_view passed = "passed";
inline constexpr std::string_view failed = "failed";
inline constexpr std::string_view skipped = "skipped";
}  // namespace count

/// Diagnostic::code
namespace damage {
inline constexpr std::string_view cut = "cut";                ///< The source ends early.
inline constexpr std::string_view unreadable = "unreadable";  ///< A part of it is lost.
}  // namespace damage

}  // namespace testtape::platform
