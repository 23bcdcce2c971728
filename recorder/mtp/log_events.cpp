#include "recorder/mtp/log_events.hpp"

#include <fmt/format.h>

#include <pugixml.hpp>
#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "recorder/mtp/arguments.hpp"
#include "recorder/mtp/node_text.hpp"
#include "recorder/mtp/slices.hpp"
#include "recorder/vstest/phrases.hpp"
#include "recorder/vstest/settings_xml.hpp"
#include "schemas/platform.hpp"
#include "schemas/vstest.hpp"

namespace testtape::mtp {
namespace {

namespace fact = platform::fact;

constexpr std::string_view discovery = "discovery";

std::string_view without_build(std::string_view version) { return before(version, "+"); }

/// The platform logs the variables that it looks at.
bool shows_a_variable(const Record& record) {
    return record.is_from_platform() && !record.is_from("TerminalOutputDevice") &&
           (record.text.starts_with("TESTINGPLATFORM_") || contains(record.text, " environment variable: "));
}

/// MSTest's trace is for its developers, whatever its level.
bool is_message(const Record& record) {
    if (record.is_from("MessageLoggerAdapter") || record.category == "xUnit.net") return true;
    return record.severity != Severity::note && record.category != "mstest-trace";
}

}  // namespace

LogEvents::LogEvents(SourceId source, EventSink& sink) : sink_(&sink) {
    place_.session = sink.add_session({source, std::string(platform::provider_id)});
    place_.run = sink.add_run({place_.session});
    state(fact::platform, "mtp");
}

void LogEvents::take(const Record& record) {
    place_.line = record.line;
    place_.time = record.time;
    place_.clock = record.time ? std::nullopt : std::optional(record.clock);
    const std::string_view text = without_suffix(record.text, "\n");
    if (is_message(record)) {
        vstest::state_message(record.severity, text, place_, *sink_);
        if (record.is_from_platform() && text.ends_with("IsTerminating: True")) state(fact::crashed, text);
        return;
    }
    if (shows_a_variable(record)) return;
    if (record.is_from("RunSettingsAdapter")) return take_settings(after(text, "\n"));
    if (record.is_from_platform() && is_update(text)) return take_update(text);
    if (record.is_from("TestApplication") && take_opening(text)) return;
    if (record.is_from("TestHostControllersTestHost")) take_controller(text);
    if (record.category.starts_with("Microsoft.Testing.Platform.") &&
        !contains(record.category, "OutputDevice") && take_host(text)) {
        return;
    }
    emit(Log{std::string(platform::topic::record), fmt::format("{}: {}", record.category, text)});
}

void LogEvents::damage(std::uint32_t line, std::string_view code, std::string text) {
    sink_->append({{.session = place_.session, .run = place_.run, .line = line},
                   Diagnostic{Severity::error, std::string(code), std::move(text)}});
}

bool LogEvents::take_opening(std::string_view text) {
    const std::string_view name = before(text, ": ");
    const std::string_view value = trim(after(text, ": "));
    if (name == "Version") {
        state(platform::group::version, platform::version::platform, without_build(value));
    } else if (name == "PID") {
        pid_ = value;
    } else if (name == "Test module") {
        module_ = file_name(value);
        emit(Subject{std::string(platform::assembly_role), std::string(value)});
    } else if (name == "Command line arguments" && value.starts_with('\'')) {
        take_arguments(without_suffix(value.substr(1), "'"));
    } else {
        if (name == "Logging mode" && value == "synchronous") state(fact::written_at_once, "true");
        // Tests are logged at no other level.
        if (name == "Logging level" && value != "Trace") {
            state(fact::some_results, "true");
            traces_ = false;
        }
        return false;
    }
    return true;
}

void LogEvents::take_arguments(std::string_view arguments) {
    state(fact::command_line, trim(fmt::format("{} {}", module_, arguments)));
    bool lists = false;
    bool informs = false;
    request_ = "sources";
    for (const auto& [name, value] : options_in(arguments)) {
        if (name == "filter") {
            emit(Selection{std::string(platform::request_stage), std::string(platform::filter_string),
                           std::string(value)});
        } else if (name == "filter-uid") {
            request_ = "tests";
        } else if (name == "@" || name.starts_with("filter-") || name == "treenode-filter") {
            request_ = {};  // It selects tests, or may, in a way that no event holds.
        } else if (name == "server") {
            serves_ = value != "dotnettestcli";
        } else if (name == "internal-testhostcontroller-pid") {
            state(fact::runner_pid, value);
        }
        lists = lists || name == "list-tests";
        informs = informs || name == "help" || name == "?" || name == "info";
    }
    if (lists) request_ = discovery;
    if (informs) state(fact::request, discovery);
}

bool LogEvents::take_host(std::string_view text) {
    if (text.starts_with("Starting test session")) {
        begin(request_, text);
    } else if (text == "Received testing/discoverTests request") {
        begin(discovery, text);
    } else if (text == "Received testing/runTests request") {
        begin({}, text);  // The log does not say whether the client named tests.
    } else if (text.starts_with("Test framework UID: ")) {
        take_framework(text);
    } else if (text.starts_with("Test session '") && contains(text, "' ended with exit code '")) {
        const std::string_view code = between(text, "exit code '", "'");
        state(fact::exit_code, code);
        if (code == "3") state(fact::verdict, "aborted");
        end(text);
    } else if (text == "Test session canceled.") {
        emit(Cancellation{std::string(platform::topic::record), std::string(text)});
    } else if (serves_ && after(text, "\n").starts_with("TestRequestExecutionTimeInfo {")) {
        end(after(text, "\n"));
    } else if (text == "Server requested to shutdown" && in_request_ && traces_) {
        // An exception goes to the client alone.
        state(fact::aborted, "the client shut the server down, and its request had not come to an end");
    } else {
        return false;
    }
    return true;
}

/// An extension such as --crashdump makes the application start itself again, and watch that process.
void LogEvents::take_controller(std::string_view text) {
    if (text.starts_with("Starting test host process")) {
        state(fact::process, "runner");
        if (!pid_.empty()) state(fact::runner_pid, pid_);
    } else if (text.starts_with("TestHostControllersTestHost ended with exit code '")) {
        const std::string_view code = between(text, "exit code '", "'");
        const std::string_view host_code = between(text, "real test host exit code '", "'");
        state(fact::exit_code, code);
        state(fact::host_exit_code, host_code);
        if (code == "7")
            state(fact::crashed, fmt::format("the test host ended with exit code {}", host_code));
    }
}

void LogEvents::take_framework(std::string_view text) {
    const std::string_view name = between(text, "DisplayName: '", "'");
    const std::string_view version = without_build(between(text, "Version: '", "'"));
    if (name == "NUnit") {
        // Its version here is 1.0.0 in some releases. Its first message has the right one.
        state(fact::framework, "nunit");
        naming_ = Naming::nunit;
    } else if (name == "MSTest") {
        state(fact::framework, "mstest");
        state(platform::group::version, platform::version::adapter, version);
    } else if (name.starts_with("xUnit.net")) {
        state(fact::framework, "xunit");
        state(platform::group::version, platform::version::framework, version);
    }
    emit(Log{std::string(platform::topic::record), std::string(text)});
}

/// Keeps the settings alone: the text may also hold environment variables and parameters.
void LogEvents::take_settings(std::string_view xml) {
    pugi::xml_document document;
    try {
        document = vstest::parse_runsettings(xml, place_.line);
    } catch (const Error& error) {
        return damage(place_.line, platform::damage::unreadable, error.what());
    }
    for (const pugi::xml_node section : document.document_element().children()) {
        for (const pugi::xml_node setting : section.children()) {
            const std::string_view value = trim(setting.text().get());
            if (setting.type() != pugi::node_element || value.empty()) continue;
            state(vstest::setting_group, fmt::format("{}.{}", section.name(), setting.name()), value);
        }
    }
    state(fact::settings, "effective");
}

void LogEvents::take_update(std::string_view text) {
    const std::optional<Node> node = parse_update(text);
    if (!node) return damage(place_.line, platform::damage::unreadable, "a test's update is not whole");
    if (node->state.empty()) return emit(Log{std::string(platform::topic::record), std::string(text)});
    emit(event_of(*node, naming_));
}

void LogEvents::begin(std::string_view request, std::string_view text) {
    in_request_ = true;
    if (!pid_.empty()) state(fact::host_pid, pid_);
    if (!request.empty()) state(fact::request, request);
    emit(Step{std::string(platform::run_step), Edge::begin, std::string(platform::topic::record),
              std::string(text)});
}

void LogEvents::end(std::string_view text) {
    in_request_ = false;
    emit(Step{std::string(platform::run_step), Edge::end, std::string(platform::topic::record),
              std::string(text)});
}

void LogEvents::emit(EventBody body) { sink_->append({place_, std::move(body)}); }

void LogEvents::state(std::string_view group, std::string_view name, std::string_view value) {
    emit(Fact{std::string(group), std::string(name), std::string(value)});
}

void LogEvents::state(std::string_view name, std::string_view value) {
    state(platform::group::run, name, value);
}

}  // namespace testtape::mtp
