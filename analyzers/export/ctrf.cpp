#include "analyzers/export/json_items.hpp"
#include "analyzers/export/markup.hpp"
#include "analyzers/export/writers.hpp"
#include "engine/support/text.hpp"
#include "schemas/embedded.h"

// The Common Test Report Format. It requires a duration of each test and the times of the whole, so one that
// is unknown is 0, beside `"timed": false`.

namespace testtape::exports {
namespace {

std::int64_t ctrf_millis(Ticks ticks) { return std::chrono::round<std::chrono::milliseconds>(ticks).count(); }
std::int64_t ctrf_millis(Instant time) { return ctrf_millis(time.time_since_epoch()); }

std::string_view ctrf_status(Status status) {
    if (status == Status::not_run) return "pending";
    return status == Status::inconclusive || status == Status::unknown ? "other" : name_of(status);
}

void put_attempt(Json& json, const Attempt& attempt) {
    if (const Timing& timing = attempt.timing; timing.start) {
        json["start"] = ctrf_millis(*timing.start);
        json["stop"] = ctrf_millis(*timing.end);
    }
    put_text(json, "message", attempt.message);
    put_text(json, "trace", attempt.stack_trace);
    if (!attempt.output.empty()) json["stdout"] = every_line_of(attempt.output);
}

Json ctrf_test(const Suite& suite, const Row& row) {
    const auto& duration = row.last.timing.duration;
    Json test = Json::object();
    test["name"] = row.name;
    test["status"] = ctrf_status(row.status);
    test["rawStatus"] = name_of(row.status);
    test["duration"] = ctrf_millis(duration.value_or(Ticks()));
    test["suite"].push_back(suite.name());
    if (!row.fixture.empty()) test["suite"].push_back(row.fixture);
    put_attempt(test, row.last);
    const failure::Frame place = row.place();
    put_text(test, "filePath", place.file);
    if (place.line != 0) test["line"] = place.line;
    put_text(test, "threadId", row.worker);
    if (row.attempts > 1) test["retries"] = row.attempts - 1;
    if (row.is_flaky()) test["flaky"] = true;
    if (row.unreported) test["tags"].push_back("testtape.unreported");
    for (const std::string& path : row.attachments) {
        test["attachments"].push_back(
            {{"name", file_name(path)}, {"contentType", "application/octet-stream"}, {"path", path}});
    }
    Json extra = marks_of(row);
    if (!duration) extra["timed"] = false;
    if (row.first_failure) put_attempt(extra["firstFailure"] = Json::object(), *row.first_failure);
    test["extra"] = std::move(extra);
    return test;
}

Json ctrf_test(const Suite& suite, const Finding& finding) {
    return {{"name", "testtape." + finding.code},
            {"status", "failed"},
            {"rawStatus", "finding"},
            {"duration", 0},
            {"suite", Json::array({suite.name(), "testtape"})},
            {"message", finding.message},
            {"trace", details_of(finding)},
            {"extra", {{"timed", false}}}};
}

Json ctrf_summary(const Results& results) {
    const Tally& tally = results.tally;
    const Timing& timing = results.timing;
    std::size_t errors = 0;
    for (const Suite& suite : results.suites) errors += suite.unshown_errors().size();
    return {{"tests", tally.tests + errors},
            {"passed", tally[Status::passed]},
            {"failed", tally[Status::failed] + errors},
            {"skipped", tally[Status::skipped]},
            {"pending", tally[Status::not_run]},
            {"other", tally[Status::inconclusive] + tally[Status::unknown]},
            {"flaky", tally.flaky},
            {"suites", results.suites.size()},
            {"start", ctrf_millis(timing.start.value_or(Instant()))},
            {"stop", ctrf_millis(timing.end.value_or(Instant()))},
            {"extra", {{"unreported", tally.unreported}, {"timed", timing.start.has_value()}}}};
}

Json ctrf_findings(const Results& results) {
    Json findings = Json::array();
    for (const Suite& suite : results.suites) {
        for (const Finding& finding : suite.diagnosis().findings) {
            findings.push_back({{"suite", suite.name()},
                                {"code", finding.code},
                                {"severity", name_of(finding.severity)},
                                {"message", finding.message},
                                {"details", details_of(finding)}});
        }
    }
    return findings;
}

}  // namespace

void write_ctrf(const Results& results, const Write& write) {
    write(R"({"reportFormat":"CTRF","specVersion":"0.0.0","generatedBy":"testtape","results":{)");
    write("\n\"tool\":" + text_of({{"name", "testtape"}, {"version", schema::product_version}}));
    write(",\n\"summary\":" + text_of(ctrf_summary(results)));
    write(",\n\"extra\":" + text_of({{"findings", ctrf_findings(results)}}));
    write(",\n\"tests\":[\n");
    JsonItems tests(write, ",\n");
    for (const Suite& suite : results.suites) {
        suite.for_each([&](const Row& row) { tests.add(ctrf_test(suite, row)); });
        for (const Finding* finding : suite.unshown_errors()) tests.add(ctrf_test(suite, *finding));
    }
    write("\n]}}\n");
}

}  // namespace testtape::exports
