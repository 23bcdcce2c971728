#include <fmt/format.h>

#include "analyzers/export/json_items.hpp"
#include "analyzers/export/otlp_requests.hpp"
#include "analyzers/export/writers.hpp"

// Spans in the JSON of OTLP: ids are hexadecimal, enums are numbers, and integers of 64 bits are strings.

namespace testtape::exports {
namespace {

enum class SpanStatus : std::uint8_t { unset = 0, ok = 1, error = 2 };

std::string otlp_nanos(std::optional<Instant> time) {
    return std::to_string(std::chrono::nanoseconds(time.value_or(Instant()).time_since_epoch()).count());
}

/// From an object of plain values.
Json otlp_attributes(const Json& plain) {
    Json attributes = Json::array();
    for (const auto& [key, value] : plain.items()) {
        Json& attribute = attributes.emplace_back();
        attribute["key"] = key;
        if (value.is_number_integer()) {
            attribute["value"]["intValue"] = value.dump();
        } else if (value.is_number()) {
            attribute["value"]["doubleValue"] = value;
        } else {
            attribute["value"][value.is_boolean() ? "boolValue" : "stringValue"] = value;
        }
    }
    return attributes;
}

/// A run is a trace, whose root has the steps and the tests below it.
class TraceWriter {
public:
    TraceWriter(const Suite& suite, OtlpRequests& requests) : suite_(&suite), spans_(&requests) {}

    void write() {
        const std::string root = write_root();
        write_steps(suite_->diagnosis().run.steps, root);
        suite_->for_each([&](const Row& row) { write_test(row, root); });
    }

private:
    /// A span must have times. One whose start is unknown stands at that of its run, and has no length.
    Json span(std::string_view name, const std::string& parent, const Timing& timing, Json attributes) {
        if (!timing.start) attributes["testtape.timed"] = false;
        if (timing.duration) attributes["testtape.duration"] = to_seconds(*timing.duration);
        Json json = Json::object();
        json["traceId"] = suite_->id();
        json["spanId"] = id_of(fmt::format("{} {}", suite_->id(), count_++)).substr(0, 16);
        put_text(json, "parentSpanId", parent);
        json["name"] = name;
        json["kind"] = 1;  // Internal.
        json["startTimeUnixNano"] = otlp_nanos(timing.start ? timing.start : suite_->timing().start);
        json["endTimeUnixNano"] = otlp_nanos(timing.start ? timing.end : suite_->timing().start);
        json["attributes"] = otlp_attributes(attributes);
        return json;
    }

    static void add_event(Json& span, std::string_view name, const Json& attributes) {
        Json event = {{"timeUnixNano", span["endTimeUnixNano"]},
                      {"name", name},
                      {"attributes", otlp_attributes(attributes)}};
        span["events"].push_back(std::move(event));
    }

    static void set_status(Json& span, SpanStatus status, std::string_view message = {}) {
        span["status"]["code"] = static_cast<int>(status);
        put_text(span["status"], "message", message);
    }

    std::string write_root() {
        const Diagnosis& diagnosis = suite_->diagnosis();
        const bool failed = suite_->tally()[Status::failed] > 0 || !suite_->unshown_errors().empty();
        const bool passed = !failed && diagnosis.run.complete && suite_->unnamed() == 0;
        Json attributes = {{"test.suite.name", suite_->name()},
                           {"testtape.provider", diagnosis.run.provider}};
        if (failed || passed) attributes["test.suite.run.status"] = failed ? "failure" : "success";
        Json root = span(suite_->name(), "", suite_->timing(), std::move(attributes));
        for (const Finding& finding : diagnosis.findings) {
            add_event(root, "testtape.finding",
                      {{"testtape.code", finding.code},
                       {"testtape.severity", name_of(finding.severity)},
                       {"testtape.message", finding.message},
                       {"testtape.details", details_of(finding)}});
        }
        if (failed || passed) set_status(root, failed ? SpanStatus::error : SpanStatus::ok);
        spans_->add(root);
        return root["spanId"];
    }

    void write_steps(const std::vector<ChainStep>& steps, const std::string& parent) {
        for (const ChainStep& step : steps) {
            const Timing timing = Timing::of(step.time, {}, step.duration);
            if (!timing.start || !timing.duration) {
                write_steps(step.steps, parent);
                continue;
            }
            const Json json = span(step.name, parent, timing, {{"testtape.step", step.name}});
            spans_->add(json);
            write_steps(step.steps, json["spanId"]);
        }
    }

    void write_test(const Row& row, const std::string& parent) {
        Json attributes = Json::object();
        attributes["test.case.name"] = row.name;
        attributes["test.suite.name"] = suite_->name();
        const failure::Frame place = row.place();
        put_text(attributes, "code.file.path", place.file);
        if (place.line != 0) attributes["code.line.number"] = place.line;
        const Json marks = marks_of(row);
        for (const auto& [key, value] : marks.items()) attributes["testtape." + key] = value;
        if (row.first_failure) {
            Json earlier = attributes;
            earlier["testtape.retried"] = true;
            write_attempt(row.name, Status::failed, *row.first_failure, parent, std::move(earlier));
        }
        put_text(attributes, "testtape.worker", row.worker);
        if (row.attempts > 1) attributes["testtape.attempts"] = row.attempts;
        if (row.is_flaky()) attributes["testtape.flaky"] = true;
        write_attempt(row.name, row.status, row.last, parent, std::move(attributes));
    }

    void write_attempt(std::string_view name, Status status, const Attempt& attempt,
                       const std::string& parent, Json attributes) {
        const bool failed = status == Status::failed;
        const bool passed = status == Status::passed;
        attributes["test.case.result.status"] = failed ? "fail" : passed ? "pass" : name_of(status);
        if (!failed) put_text(attributes, "testtape.message", attempt.message);
        Json json = span(name, parent, attempt.timing, std::move(attributes));
        if (passed) set_status(json, SpanStatus::ok);
        if (failed) {
            Json exception = Json::object();
            put_text(exception, "exception.type", attempt.failure_type());
            put_text(exception, "exception.message", attempt.message);
            put_text(exception, "exception.stacktrace", attempt.stack_trace);
            if (!exception.empty()) add_event(json, "exception", exception);
            set_status(json, SpanStatus::error, attempt.message);
        }
        spans_->add(json);
    }

    const Suite* suite_;
    OtlpRequests* spans_;
    std::size_t count_ = 0;
};

}  // namespace

void write_otlp(const Results& results, const Write& write) {
    OtlpRequests requests(write);
    for (const Suite& suite : results.suites) {
        requests.begin_service(suite.name());
        TraceWriter(suite, requests).write();
    }
    requests.end();
}

}  // namespace testtape::exports
