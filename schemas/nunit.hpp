#pragma once

#include <string_view>

#include "schemas/keys.hpp"

/// The words that the NUnit provider puts into neutral events. Whatever writes such events and whatever reads
/// them share this file and nothing else. The words are stored in tapes, so none may change.
namespace testtape::nunit {

inline constexpr std::string_view provider_id = keys::provider<"nunit", "other">;
inline constexpr std::string_view dump_kind = keys::source<"nunit-dump", ".dump">;
inline constexpr std::string_view prediction_kind = keys::source<"nunit-prediction">;

/// Step::name
namespace step {
inline constexpr std::string_view run_tests = keys::word<"RunTests">;
inline constexpr std::string_view discover_tests = keys::word<"DiscoverTests">;
inline constexpr std::string_view run_assembly = keys::word<"RunAssembly">;
inline constexpr std::string_view create_package = keys::word<"CreateTestPackage">;
inline constexpr std::string_view create_runner = keys::word<"CreateRunner">;
inline constexpr std::string_view explore = keys::word<"Explore">;
inline constexpr std::string_view check_filter = keys::word<"CheckFilter">;
inline constexpr std::string_view engine_run = keys::word<"EngineRun">;
inline constexpr std::string_view test_output = keys::word<"TestOutput">;
inline constexpr std::string_view close_runner = keys::word<"CloseRunner">;
}  // namespace step

/// Step::topic and Log::topic are the names of dump entries. These are the ones with a meaning of their own.
namespace topic {
/// The engine's first event.
inline constexpr std::string_view start_run = keys::topic<"start-run", Keep::key>;
/// A whole tree: Explore's, or the closing one.
inline constexpr std::string_view test_run = keys::topic<"test-run", Keep::key>;
inline constexpr std::string_view explore = keys::topic<"NUnitDiscoveryInExecution", Keep::key>;
inline constexpr std::string_view execution = keys::topic<"NUnitExecution", Keep::key>;
inline constexpr std::string_view assemblies_start = keys::topic<"RunAssembliesStart", Keep::key>;
inline constexpr std::string_view assemblies_end = keys::topic<"RunAssembliesEnd", Keep::key>;
inline constexpr std::string_view assembly_exception = keys::topic<"AssemblyException", Keep::message>;
inline constexpr std::string_view null_reference = keys::topic<"NullRefException", Keep::message>;
inline constexpr std::string_view engine_log = keys::topic<"EngineLog", Keep::key>;
/// The other entries that begin or end a step, or that cancel a run.
inline constexpr std::string_view of_steps = keys::topic<
    "SetupPhase ProcessingAssembly AssemblyExecution CreateTestPackage CreateRunner Explore "
    "AboutToCallEngineRun EngineRun EngineRunCompleted TestOutput AboutToGenerateTestOutput "
    "TestOutputCompleted CloseRunner ExecutionResult CancelledAt AssemblyProcessing "
    "AssemblyGroupProcessing AssemblySkipped PackageCreated RunnerCreated DiscoveryCompleted "
    "DiscoveryConverted SkippedTestOutput ForcedTermination",
    Keep::key>;
inline constexpr std::string_view cancellation = keys::word<"CANCELLATION CALLBACK">;
}  // namespace topic

/// Subject::role: the places where a dump names its assembly.
namespace role {
inline constexpr std::string_view assembly = keys::word<"assembly">;
inline constexpr std::string_view package = keys::word<"package">;
inline constexpr std::string_view explore = keys::word<"explore">;
inline constexpr std::string_view tree = keys::word<"tree">;
inline constexpr std::string_view execution = keys::word<"execution">;
}  // namespace role

/// Selection::stage
namespace stage {
/// The filter string as the platform gave it.
inline constexpr std::string_view request = keys::word<"request">;
inline constexpr std::string_view initial = keys::word<"initial">;  ///< Given to Explore.
/// The filter string, applied after Explore.
inline constexpr std::string_view converted = keys::word<"converted">;
inline constexpr std::string_view final = keys::word<"final">;  ///< Given to the engine's Run.
/// Repeated by the engine's closing event.
inline constexpr std::string_view echoed = keys::word<"echoed">;
}  // namespace stage

/// Selection::language
namespace language {
inline constexpr std::string_view filter_string = keys::word<"vstest-filter">;
inline constexpr std::string_view filter_xml = keys::word<"nunit-filter">;
}  // namespace language

/// Fact::group
namespace group {
inline constexpr std::string_view call = "call";                ///< RunningBy, RunType.
inline constexpr std::string_view shape = "shape";              ///< How the dump is written; see below.
inline constexpr std::string_view environment = "environment";  ///< Of the assembly node.
inline constexpr std::string_view package = "package-setting";  ///< Of the assembly node.
inline constexpr std::string_view tree = "tree";                ///< Attributes of Explore's root.
inline constexpr std::string_view run_start = "run-start";      ///< Attributes of the engine's first event.
inline constexpr std::string_view run_end = "run-end";          ///< Attributes of its closing event.
inline constexpr std::string_view model = "model";              ///< What only a prediction knows; see below.
inline constexpr std::string_view engine = "tree run-start run-end";  ///< The three, to declare their facts.
}  // namespace group

/// Fact::name, as the adapter and the engine write it.
namespace dump_fact {
inline constexpr std::string_view call = keys::fact<group::call, "RunningBy RunType", Keep::words>;
inline constexpr std::string_view versions =
    keys::fact<group::environment, "framework-version clr-version", Keep::version>;
inline constexpr std::string_view load = keys::fact<group::package, "LOAD", Keep::presence>;
inline constexpr std::string_view package_numbers =
    keys::fact<group::package, "RandomSeed NumberOfTestWorkers", Keep::number>;
inline constexpr std::string_view stop_on_error = keys::fact<group::package, "StopOnError", Keep::words>;
/// Its words tell the platform, and its port one run from another.
inline constexpr std::string_view command_line =
    keys::fact<group::engine, "command-line", Keep::command, "testhost| --server| --client-port">;
inline constexpr std::string_view engine_versions =
    keys::fact<group::engine, "engine-version clr-version", Keep::version>;
inline constexpr std::string_view outcomes = keys::fact<group::engine, "result label runstate", Keep::words>;
inline constexpr std::string_view numbers =
    keys::fact<group::engine, "testcasecount count duration asserts", Keep::number>;
inline constexpr std::string_view times = keys::fact<group::engine, "start-time end-time", Keep::time>;
inline constexpr std::string_view values = keys::word<
    "Sources TestCases Ide CommandLineLegacy CommandLineCurrentNUnit CommandLineCurrentVSTest Runnable">;
}  // namespace dump_fact

/// Fact::name in group::model. A step's name is one too, for the reason of the decision in it.
namespace model {
inline constexpr std::string_view adapter = keys::fact<group::model, "adapter", Keep::nothing>;
inline constexpr std::string_view platform = keys::fact<group::model, "platform", Keep::nothing>;
inline constexpr std::string_view stop = keys::fact<group::model, "stop", Keep::nothing>;
inline constexpr std::string_view stop_reason = keys::fact<group::model, "stop-reason", Keep::nothing>;
}  // namespace model

/// The value of model::stop: why a predicted run does not come to its end.
namespace stop {
inline constexpr std::string_view rejected = "rejected";  ///< The platform cannot parse the filter string,
inline constexpr std::string_view translation = "translation";  ///< or the adapter cannot,
inline constexpr std::string_view hang = "hang";                ///< or loops on it.
inline constexpr std::string_view where = "where";
inline constexpr std::string_view in_explore = "in-explore";
inline constexpr std::string_view after_explore = "after-explore";
inline constexpr std::string_view in_engine = "in-engine";
inline constexpr std::string_view unpredictable = "unpredictable";
}  // namespace stop

/// Fact::name in group::shape. Each is stated once in a session, at the first line that shows it.
namespace shape {
inline constexpr std::string_view header = keys::fact<group::shape, "header", Keep::key>;
inline constexpr std::string_view closed = keys::fact<group::shape, "closed", Keep::key>;
inline constexpr std::string_view wiped = keys::fact<group::shape, "wiped", Keep::key>;
inline constexpr std::string_view escaped = keys::fact<group::shape, "escaped", Keep::key>;
inline constexpr std::string_view raw = keys::fact<group::shape, "raw", Keep::key>;
inline constexpr std::string_view input_block = keys::fact<group::shape, "input-block", Keep::key>;
inline constexpr std::string_view input_list = keys::fact<group::shape, "input-list", Keep::key>;
inline constexpr std::string_view mismatched_tag = keys::fact<group::shape, "mismatched-tag", Keep::key>;
inline constexpr std::string_view matched_tag = keys::fact<group::shape, "matched-tag", Keep::key>;
inline constexpr std::string_view tfs_label = keys::fact<group::shape, "tfs-label", Keep::key>;
inline constexpr std::string_view microsoft_label = keys::fact<group::shape, "microsoft-label", Keep::key>;
inline constexpr std::string_view mtp_filter = keys::fact<group::shape, "mtp-filter", Keep::key>;
/// The adapter writes none.
inline constexpr std::string_view comment = keys::fact<group::shape, "comment", Keep::key>;
inline constexpr std::string_view verbose = keys::fact<group::shape, "verbose", Keep::key>;
}  // namespace shape

/// Diagnostic::code
namespace damage {
inline constexpr std::string_view cut = keys::word<"cut">;  ///< The dump ends early.
/// A part in the middle is lost.
inline constexpr std::string_view unreadable = keys::word<"unreadable">;
}  // namespace damage

/// Payload::type. All are at version 1.
namespace payload {
/// Other attributes, and other children as XML.
inline constexpr std::string_view node = keys::payload<"nunit/node", Keep::nothing>;
/// An engine element that has no event.
inline constexpr std::string_view xml = keys::payload<"nunit/xml", Keep::nothing>;
/// A dump entry that has no event.
inline constexpr std::string_view entry = keys::payload<"nunit/entry", Keep::nothing>;
/// Text around the dump, or a damaged part of it.
inline constexpr std::string_view text = keys::payload<"nunit/text", Keep::nothing>;
}  // namespace payload

/// Test::type
inline constexpr std::string_view node_types = keys::word<
    "TestMethod TestFixture ParameterizedMethod TestSuite Assembly SetUpFixture ParameterizedFixture "
    "GenericFixture GenericMethod Theory">;

}  // namespace testtape::nunit
