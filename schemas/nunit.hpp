#pragma once

#include <string_view>

/// The words that the NUnit provider puts into neutral events. Whatever writes such events and whatever reads
/// them share this file and nothing else. The words are stored in tapes, so none may change.
namespace testtape::nunit {

inline constexpr std::string_view provider_id = "nunit";
inline constexpr std::string_view dump_kind = "nunit-dump";
inline constexpr std::string_view prediction_kind = "nunit-prediction";

/// Step::name
namespace step {
inline constexpr std::string_view run_tests = "RunTests";
inline constexpr std::string_view discover_tests = "DiscoverTests";
inline constexpr std::string_view run_assembly = "RunAssembly";
inline constexpr std::string_view create_package = "CreateTestPackage";
inline constexpr std::string_view create_runner = "CreateRunner";
inline constexpr std::string_view explore = "Explore";
inline constexpr std::string_view check_filter = "CheckFilter";
inline constexpr std::string_view engine_run = "EngineRun";
inline constexpr std::string_view test_output = "TestOutput";
inline constexpr std::string_view close_runner = "CloseRunner";
}  // namespace step

/// Step::topic and Log::topic are the names of dump entries. These are the ones with a meaning of their own.
namespace topic {
inline constexpr std::string_view start_run = "start-run";  ///< The engine's first event.
inline constexpr std::string_view test_run = "test-run";    ///< A whole tree: Explore's, or the closing one.
inline constexpr std::string_view explore = "NUnitDiscoveryInExecution";
inline constexpr std::string_view execution = "NUnitExecution";
inline constexpr std::string_view assemblies_start = "RunAssembliesStart";
inline constexpr std::string_view assemblies_end = "RunAssembliesEnd";
inline constexpr std::string_view assembly_exception = "AssemblyException";
inline constexpr std::string_view null_reference = "NullRefException";
inline constexpr std::string_view engine_log = "EngineLog";
}  // namespace topic

/// Subject::role: the places where a dump names its assembly.
namespace role {
inline constexpr std::string_view assembly = "assembly";
inline constexpr std::string_view package = "package";
inline constexpr std::string_view explore = "explore";
inline constexpr std::string_view tree = "tree";
inline constexpr std::string_view execution = "execution";
}  // namespace role

/// Selection::stage
namespace stage {
inline constexpr std::string_view request = "request";      ///< The filter string as the platform gave it.
inline constexpr std::string_view initial = "initial";      ///< Given to Explore.
inline constexpr std::string_view converted = "converted";  ///< The filter string, applied after Explore.
inline constexpr std::string_view final = "final";          ///< Given to the engine's Run.
inline constexpr std::string_view echoed = "echoed";        ///< Repeated by the engine's closing event.
}  // namespace stage

/// Selection::language
namespace language {
inline constexpr std::string_view filter_string = "vstest-filter";
inline constexpr std::string_view filter_xml = "nunit-filter";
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
}  // namespace group

/// Fact::name in group::model. A step's name is one too, for the reason of the decision in it.
namespace model {
inline constexpr std::string_view adapter = "adapter";
inline constexpr std::string_view platform = "platform";
inline constexpr std::string_view stop = "stop";
inline constexpr std::string_view stop_reason = "stop-reason";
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
inline constexpr std::string_view header = "header";
inline constexpr std::string_view closed = "closed";
inline constexpr std::string_view wiped = "wiped";
inline constexpr std::string_view escaped = "escaped";
inline constexpr std::string_view raw = "raw";
inline constexpr std::string_view input_block = "input-block";
inline constexpr std::string_view input_list = "input-list";
inline constexpr std::string_view mismatched_tag = "mismatched-tag";
inline constexpr std::string_view matched_tag = "matched-tag";
inline constexpr std::string_view tfs_label = "tfs-label";
inline constexpr std::string_view microsoft_label = "microsoft-label";
inline constexpr std::string_view mtp_filter = "mtp-filter";
inline constexpr std::string_view comment = "comment";  ///< The adapter writes none.
inline constexpr std::string_view verbose = "verbose";
}  // namespace shape

/// Diagnostic::code
namespace damage {
inline constexpr std::string_view cut = "cut";                ///< The dump ends early.
inline constexpr std::string_view unreadable = "unreadable";  ///< A part in the middle is lost.
}  // namespace damage

/// Payload::type. All are at version 1.
namespace payload {
inline constexpr std::string_view node = "nunit/node";    ///< Other attributes, and other children as XML.
inline constexpr std::string_view xml = "nunit/xml";      ///< An engine element that has no event.
inline constexpr std::string_view entry = "nunit/entry";  ///< A dump entry that has no event.
inline constexpr std::string_view text = "nunit/text";    ///< Text around the dump, or a damaged part of it.
}  // namespace payload

}  // namespace testtape::nunit
