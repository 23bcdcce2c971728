#include "analyzers/sql/event_row.hpp"

#include <array>

#include "analyzers/diagnosis.hpp"
#include "analyzers/reports/json_values.hpp"

namespace testtape {
namespace {

constexpr std::array<std::string_view, 6> state_names = {"",        "runnable", "on-request",
                                                         "ignored", "skipped",  "invalid"};

/// An object of the members that have something to say.
class Members {
public:
    Members& operator()(const char* name, Json value) {
        const bool blank = value.is_string() ? value.get_ref<const std::string&>().empty() : value.empty();
        if (!blank) object_[name] = std::move(value);
        return *this;
    }

    [[nodiscard]] const Json& json() const { return object_; }

private:
    Json object_ = Json::object();
};

Json of_field(const Field& field) { return {{"name", field.name}, {"value", field.value}}; }

Json of_payload(const Payload& payload) {
    if (payload.type.empty()) return {};
    return Members()("type", payload.type)("version", payload.version)(
               "fields", array_of(payload.fields, of_field))("data", payload.data)
        .json();
}

Json of_attachment(const Attachment& file) {
    return Members()("name", file.name)("location", file.location)("content_type", file.content_type)(
               "content", file.content)
        .json();
}

Members of_test(const Test& test) {
    Members members;
    members("id", test.id)("parent_id", test.parent_id)("name", test.name)("full_name", test.full_name);
    members("suite", test.suite)("type", test.type)("class_name", test.class_name)("method_name",
                                                                                   test.method_name);
    members("state", state_names.at(static_cast<std::size_t>(test.state)))("skip_reason", test.skip_reason);
    members("properties", array_of(test.properties, of_field))("payload", of_payload(test.payload));
    return members;
}

EventRow row(std::string_view kind, std::optional<std::string> name, std::optional<std::string> text,
             const Members& data) {
    return {kind, std::nullopt, std::move(name), std::move(text), text_of(data.json())};
}

EventRow test_row(std::string_view kind, const Test& test, const Members& data) {
    return {kind, test.id, test.full_name, std::nullopt, text_of(data.json())};
}

EventRow of(const TestRequested& event) { return test_row("TestRequested", event.test, of_test(event.test)); }
EventRow of(const TestFound& event) { return test_row("TestFound", event.test, of_test(event.test)); }
EventRow of(const TestStarted& event) { return test_row("TestStarted", event.test, of_test(event.test)); }

EventRow of(const TestFinished& event) {
    const Result& result = event.result;
    Members data = of_test(event.test);
    data("outcome", name_of(result.outcome))("status", result.status)("label", result.label)("restated",
                                                                                             result.restated);
    data("start", or_null(result.start, format_instant))("end", or_null(result.end, format_instant));
    data("seconds", or_null(result.duration, to_seconds))("message", result.message)("stack_trace",
                                                                                     result.stack_trace);
    data("reason", result.reason)("output", result.output)("attachments",
                                                           array_of(result.attachments, of_attachment));
    EventRow finished = test_row("TestFinished", event.test, data);
    finished.text = result.status;
    return finished;
}

EventRow of(const Subject& e) {
    return row("Subject", e.role, e.name, Members()("role", e.role)("name", e.name));
}

EventRow of(const Fact& e) {
    return row("Fact", e.name, e.value, Members()("group", e.group)("name", e.name)("value", e.value));
}

EventRow of(const Step& e) {
    const char* edge = e.edge == Edge::begin ? "begin" : "end";
    return row("Step", e.name, edge,
               Members()("name", e.name)("edge", edge)("topic", e.topic)("text", e.text));
}

EventRow of(const Selection& e) {
    return row("Selection", e.stage, e.text,
               Members()("stage", e.stage)("language", e.language)("text", e.text));
}

EventRow of(const Output& e) {
    EventRow output =
        row("Output", e.test_name, e.text,
            Members()("test_id", e.test_id)("test_name", e.test_name)("stream", e.stream)("text", e.text));
    output.test_id = e.test_id;
    return output;
}

EventRow of(const Totals& e) {
    Members data;
    for (const auto& [name, value] : e.counts) data(name.c_str(), value);
    return row("Totals", {}, {}, data);
}

EventRow of(const Log& e) { return row("Log", e.topic, e.text, Members()("topic", e.topic)("text", e.text)); }

EventRow of(const Cancellation& e) {
    return row("Cancellation", e.topic, e.text, Members()("topic", e.topic)("text", e.text));
}

EventRow of(const Diagnostic& e) {
    return row("Diagnostic", e.code, e.text,
               Members()("severity", name_of(e.severity))("code", e.code)("text", e.text));
}

EventRow of(const Opaque& e) {
    return row("Opaque", e.payload.type, e.payload.data, Members()("payload", of_payload(e.payload)));
}

}  // namespace

EventRow row_of(const EventBody& body) {
    return std::visit([](const auto& event) { return of(event); }, body);
}

}  // namespace testtape
