#include "analyzers/nunit/redaction/rules.hpp"

#include <fmt/format.h>

#include <utility>

#include "analyzers/nunit/redaction/filters.hpp"
#include "analyzers/nunit/redaction/settings.hpp"
#include "analyzers/platform/redaction/leads.hpp"
#include "analyzers/platform/redaction/messages.hpp"
#include "analyzers/platform/redaction/tests.hpp"
#include "analyzers/redaction/vocabulary.hpp"
#include "engine/support/text.hpp"
#include "schemas/nunit.hpp"

namespace testtape::nunit {
namespace {

using redaction::is_listed;
using redaction::listed_or_other;
using redaction::Masks;
using KeptText = std::optional<std::string>;

constexpr std::string_view step_words =
    "RunTests DiscoverTests RunAssembly CreateTestPackage CreateRunner Explore CheckFilter EngineRun "
    "TestOutput "
    "CloseRunner";

/// The entries of a dump that begin or end a step, or that cancel a run.
constexpr std::string_view entry_words =
    "start-run test-run NUnitDiscoveryInExecution NUnitExecution EngineLog SetupPhase ProcessingAssembly "
    "AssemblyExecution CreateTestPackage CreateRunner Explore AboutToCallEngineRun EngineRun "
    "EngineRunCompleted "
    "TestOutput AboutToGenerateTestOutput TestOutputCompleted CloseRunner ExecutionResult CancelledAt "
    "AssemblyProcessing AssemblyGroupProcessing AssemblySkipped PackageCreated RunnerCreated "
    "DiscoveryCompleted "
    "DiscoveryConverted SkippedTestOutput ForcedTermination";

constexpr std::string_view shape_words =
    "header closed wiped escaped raw input-block input-list mismatched-tag matched-tag tfs-label "
    "microsoft-label mtp-filter comment verbose";

/// A dump that stops early names its assembly only in its file's name.
KeptText masked_dump_name(const Source& source, Masks& masks) {
    if (source.kind != dump_kind) return std::nullopt;
    constexpr std::string_view ending = ".dump";
    const std::string_view name = file_name(source.name);
    const std::size_t end = name.rfind(ending);
    if (end == npos || !(name.starts_with("E_") || name.starts_with("D_")))
        return masks.file(name) + std::string(ending);
    const std::string masked =
        fmt::format("{}{}{}", name.substr(0, 2), masks.name(name.substr(2, end - 2)), ending);
    return name.ends_with(ending) ? masked : masked + '.' + masks.file(name);
}

/// Of Explore's root, and of the engine's first and last events.
KeptText engine_value(std::string_view name, const std::string& value, Masks& masks) {
    if (name == "command-line") {
        // Its words tell the platform, and its port one run from another.
        masks.count(redaction::Removal::command_line);
        return fmt::format("(command {}){}", masks.serial(value),
                           redaction::phrases_in(value, {"testhost", " --server", " --client-port"}));
    }
    if (is_listed(name, "engine-version clr-version")) return std::string(redaction::version_in(value));
    if (is_listed(name, "result label runstate")) {
        return listed_or_other(value,
                               "Passed Failed Skipped Warning Inconclusive Cancelled Error Invalid Ignored "
                               "Explicit Runnable NotRunnable");
    }
    const bool safe =
        (is_listed(name, "testcasecount count duration asserts") && redaction::is_number(value)) ||
        (is_listed(name, "start-time end-time") && redaction::is_time(value));
    return safe ? KeptText(value) : std::nullopt;
}

KeptText dump_value(const Fact& stated, Masks& masks) {
    const auto& [its_group, name, value] = stated;
    if (its_group == group::shape && is_listed(name, shape_words)) return "";
    if (its_group == group::call && is_listed(name, "RunningBy RunType")) {
        return listed_or_other(
            value,
            "Sources TestCases Ide CommandLineLegacy CommandLineCurrentNUnit CommandLineCurrentVSTest");
    }
    if (its_group == group::environment && is_listed(name, "framework-version clr-version"))
        return std::string(redaction::version_in(value));
    if (its_group == group::package && name == "LOAD") return std::string(redaction::removed);
    if (its_group == group::package && is_listed(name, "RandomSeed NumberOfTestWorkers StopOnError") &&
        (redaction::is_number(value) || redaction::is_boolean(value)))
        return value;
    if (its_group == group::tree || its_group == group::run_start || its_group == group::run_end)
        return engine_value(name, value, masks);
    return masked_package(stated);
}

std::optional<EventBody> redacted_dump_fact(const Fact& stated, Masks& masks) {
    platform::follow_leads(stated, masks);
    if (auto value = dump_value(stated, masks)) return Fact{stated.group, stated.name, std::move(*value)};
    masks.count(stated.group == group::package ? redaction::Removal::setting : redaction::Removal::fact);
    return std::nullopt;
}

std::optional<EventBody> redacted_entry(const Log& log, Masks& masks) {
    if (log.topic == topic::assembly_exception || log.topic == topic::null_reference) {
        masks.count(redaction::Removal::message);
        return Log{log.topic, platform::reduced_message(log.text)};
    }
    if (!log.text.empty()) masks.count(redaction::Removal::log);
    const bool known =
        is_listed(log.topic, entry_words) || is_listed(log.topic, "RunAssembliesStart RunAssembliesEnd");
    return Log{known ? log.topic : "other", ""};
}

std::optional<EventBody> redacted_dump_event(const EventBody& body, Masks& masks) {
    if (const auto* e = std::get_if<Fact>(&body)) return redacted_dump_fact(*e, masks);
    if (const auto* e = std::get_if<Selection>(&body)) return redacted_selection(*e, masks);
    if (const auto* e = std::get_if<Log>(&body)) return redacted_entry(*e, masks);
    if (const auto* e = std::get_if<Subject>(&body))
        return Subject{listed_or_other(e->role, "assembly package explore tree execution"),
                       masks.path(e->name)};
    if (const auto* e = std::get_if<Step>(&body))
        return Step{listed_or_other(e->name, step_words), e->edge, listed_or_other(e->topic, entry_words),
                    ""};
    if (const auto* e = std::get_if<Cancellation>(&body))
        return Cancellation{
            e->topic == "CANCELLATION CALLBACK" ? e->topic : listed_or_other(e->topic, entry_words), ""};
    return platform::redacted_common(body, masks);
}

}  // namespace

redaction::Rules redaction_rules() {
    return {std::string(provider_id), masked_dump_name, redacted_dump_event, "other"};
}

}  // namespace testtape::nunit
