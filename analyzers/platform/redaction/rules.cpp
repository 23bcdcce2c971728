#include "analyzers/platform/redaction/rules.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "analyzers/nunit/redaction/filters.hpp"
#include "analyzers/nunit/redaction/settings.hpp"
#include "analyzers/platform/redaction/leads.hpp"
#include "analyzers/platform/redaction/messages.hpp"
#include "analyzers/platform/redaction/tests.hpp"
#include "analyzers/redaction/vocabulary.hpp"
#include "engine/support/text.hpp"
#include "schemas/platform.hpp"
#include "schemas/results.hpp"
#include "schemas/vstest.hpp"

namespace testtape::platform {
namespace {

using redaction::is_listed;
using redaction::Masks;
using redaction::Removal;
using KeptValue = std::optional<std::string>;

constexpr auto file_endings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {kind::trx, ".trx"},
    {kind::nunit2, ".xml"},
    {kind::nunit3, ".xml"},
    {kind::xunit, ".xml"},
    {kind::junit, ".xml"},
    {kind::console, ".txt"},
    {kind::vstest_log, ".log"},
    {kind::mtp_log, ".diag"},
    {kind::mtp_discovery, " (discovery)"},
    {kind::command, " (command)"},
    {vstest::discovery_kind, " (discovery)"},
    {vstest::runsettings_kind, ".runsettings"},
});

/// The tools name their files after the user and the machine.
KeptValue masked_file_name(const Source& source, Masks& masks) {
    for (const auto& [known, ending] : file_endings) {
        if (source.kind == known) return masks.file(file_name(source.name)) + std::string(ending);
    }
    return std::nullopt;
}

KeptValue value_of_run(std::string_view name, const std::string& value, Masks& masks) {
    if (is_listed(name, "aborted crashed threw no-match no-tests")) return reduced_trouble(value, masks);
    if (name == fact::build_failed) {
        masks.count(Removal::message);
        return std::string(redaction::removed);
    }
    if (name == fact::command_line) {
        masks.count(Removal::command_line);
        return std::string(redaction::removed) + redaction::phrases_in(value, {"--settings"});
    }
    if (is_listed(name,
                  "platform framework process request settings verdict filter-cut some-results "
                  "several-assemblies written-at-once")) {
        return redaction::listed_or_other(value,
                                          "vstest mtp nunit xunit mstest runner host collector sources tests "
                                          "discovery attachments effective passed failed aborted true");
    }
    const bool safe = name == fact::local_start
                          ? redaction::is_time(value)
                          : is_listed(name, "runner-pid host-pid exit-code signal host-exit-code") &&
                                redaction::is_number(value);
    return safe ? KeptValue(value) : std::nullopt;
}

KeptValue value_of_file(std::string_view name, const std::string& value) {
    if (name == results::fact::unit) return "assertions";
    if (name == results::fact::engine_version) return std::string(redaction::version_in(value));
    if (name == results::fact::test_framework && value.starts_with("xUnit.net v3")) return "xUnit.net v3";
    const bool of_writer = value == "Mocha Tests" || value == "pytest tests" || value == "jest tests";
    return name == results::fact::title && of_writer ? KeptValue(value) : std::nullopt;
}

KeptValue value_of_fact(const Fact& stated, Masks& masks) {
    const auto& [its_group, name, value] = stated;
    if (its_group == group::run) return value_of_run(name, value, masks);
    if (its_group == results::group::file) return value_of_file(name, value);
    if (its_group == group::environment && name == application_settings_variable)
        return std::string(redaction::removed);
    if (its_group == group::version && name == version::target_framework)
        return redaction::is_target_framework(value) ? KeptValue(value) : std::nullopt;
    if (its_group == group::version && is_listed(name, "sdk platform host adapter framework"))
        return std::string(redaction::version_in(value));
    return nunit::masked_package(stated);
}

std::optional<EventBody> redacted_fact(const Fact& stated, Masks& masks) {
    follow_leads(stated, masks);
    if (stated.group == vstest::setting_group) return nunit::redacted_setting(stated, masks);
    if (auto value = value_of_fact(stated, masks)) return Fact{stated.group, stated.name, std::move(*value)};
    const bool of_command = stated.group == group::argument || stated.name == results::fact::command_line;
    masks.count(of_command ? Removal::command_line : Removal::fact);
    return std::nullopt;
}

/// Each message keeps its place, as the one after an exception is read as its text.
std::optional<EventBody> redacted_message(const Log& log, Masks& masks) {
    std::string text = reduced_announcement(log.text, masks);
    if (text.empty()) {
        masks.count(Removal::message);
        text = reduced_message(log.text);
    }
    return Log{redaction::listed_or_other(log.topic, "information warning error"), std::move(text)};
}

std::optional<EventBody> redacted_event(const EventBody& body, Masks& masks) {
    if (const auto* e = std::get_if<Fact>(&body)) return redacted_fact(*e, masks);
    if (const auto* e = std::get_if<Selection>(&body)) return nunit::redacted_selection(*e, masks);
    if (const auto* e = std::get_if<Log>(&body); e != nullptr && e->topic != topic::record)
        return redacted_message(*e, masks);
    if (const auto* e = std::get_if<Subject>(&body); e != nullptr && e->role == assembly_role)
        return Subject{e->role, masks.path(e->name)};
    if (const auto* e = std::get_if<Step>(&body); e != nullptr && e->name == run_step)
        return Step{.name = e->name, .edge = e->edge};
    if (const auto* e = std::get_if<Cancellation>(&body))
        return Cancellation{"", reduced_trouble(e->text, masks)};
    if (const auto* e = std::get_if<Opaque>(&body);
        e != nullptr && e->payload.type == vstest::runsettings_payload) {
        // It marks its session as one of settings.
        follow_leads(e->payload, masks);
        masks.count(Removal::opaque);
        return Opaque{{.type = e->payload.type, .version = 1}};
    }
    return redacted_common(body, masks);
}

}  // namespace

redaction::Rules redaction_rules() {
    return {fmt::format("{} {}", provider_id, vstest::provider_id), masked_file_name, redacted_event,
            topic::record};
}

}  // namespace testtape::platform
