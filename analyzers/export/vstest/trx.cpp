#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "analyzers/export/markup.hpp"
#include "analyzers/export/writers.hpp"
#include "engine/support/text.hpp"
#include "engine/support/time.hpp"

// A TRX file has three lists, of results, of definitions and of entries, which ids tie together.

namespace testtape::exports {
namespace {

// Every writer has these ids.
constexpr const char* unit_test_type = "13cdc9d9-ddb5-4fa4-a97d-d965ccfc6d4b";
constexpr const char* default_list = "8c84fa94-04c1-424b-9868-57a2d4851a1d";
constexpr const char* list_of_all = "19431567-8539-422a-85d7-44ee4e166bda";

std::string guid_of(std::string_view text) {
    std::string id = id_of(text);
    for (const std::size_t dash : {8U, 13U, 18U, 23U}) id.insert(dash, 1, '-');
    return id;
}

std::optional<std::string> trx_time(std::optional<Instant> time) {
    return time ? std::optional(format_instant(*time)) : std::nullopt;
}

/// A TimeSpan of .NET.
std::optional<std::string> trx_duration(std::optional<Ticks> duration) {
    if (!duration) return std::nullopt;
    const auto days = std::chrono::floor<std::chrono::days>(*duration);
    const std::chrono::hh_mm_ss rest(*duration - days);
    return fmt::format("{}{:02}:{:02}:{:02}.{:07}", days.count() > 0 ? fmt::format("{}.", days.count()) : "",
                       rest.hours().count(), rest.minutes().count(), rest.seconds().count(),
                       rest.subseconds().count());
}

const char* trx_outcome(const Row& row) {
    switch (row.status) {
        case Status::passed: return "Passed";
        case Status::failed: return "Failed";
        case Status::skipped: return "NotExecuted";
        case Status::not_run: return row.reported == true ? "NotRunnable" : "Pending";
        case Status::inconclusive:
        case Status::unknown: break;
    }
    return "Inconclusive";
}

class TrxWriter {
public:
    TrxWriter(const Results& results, const Write& write) : results_(&results), xml_(write) {}

    void write() {
        const Timing& timing = results_->timing;
        xml_.open("TestRun", {{"id", guid_of(results_->id)},
                              {"name", "testtape"},
                              {"xmlns", "http://microsoft.com/schemas/VisualStudio/TeamTest/2010"}});
        if (timing.start) {
            xml_.leaf("Times", {{"creation", trx_time(timing.start)},
                                {"queuing", trx_time(timing.start)},
                                {"start", trx_time(timing.start)},
                                {"finish", trx_time(timing.end)}});
        }
        write_list("Results", &TrxWriter::write_result);
        write_list("TestDefinitions", &TrxWriter::write_definition);
        write_list("TestEntries", &TrxWriter::write_entry);
        xml_.open("TestLists");
        xml_.leaf("TestList", {{"name", "Results Not in a List"}, {"id", default_list}});
        xml_.leaf("TestList", {{"name", "All Loaded Results"}, {"id", list_of_all}});
        xml_.close();
        write_summary();
        xml_.close();
    }

private:
    struct Ids {
        std::string test;  ///< The same in each export, so that a server can follow a test's history.
        std::string execution;
    };

    void write_list(std::string_view name,
                    void (TrxWriter::*write_row)(const Suite&, const Row&, const Ids&)) {
        if (results_->tally.tests == 0) return;
        std::unordered_map<std::size_t, std::size_t> namesakes;
        xml_.open(name);
        for (const Suite& suite : results_->suites) {
            suite.for_each([&](const Row& row) {
                const std::string key = fmt::format("{}\n{}", suite.name(), row.name);
                const std::string test = guid_of(fmt::format("{}\n{}", key, namesakes[TextHash()(key)]++));
                (this->*write_row)(suite, row, {test, guid_of(suite.id() + test)});
            });
        }
        xml_.close();
    }

    void write_result(const Suite& /*suite*/, const Row& row, const Ids& ids) {
        const Attempt& last = row.last;
        xml_.open("UnitTestResult", {{"executionId", ids.execution},
                                     {"testId", ids.test},
                                     {"testName", std::string(row.name)},
                                     {"computerName", ""},
                                     {"duration", trx_duration(last.timing.duration)},
                                     {"startTime", trx_time(last.timing.start)},
                                     {"endTime", trx_time(last.timing.end)},
                                     {"testType", unit_test_type},
                                     {"outcome", trx_outcome(row)},
                                     {"testListId", default_list}});
        std::string output = row.notes();
        if (row.first_failure) {
            output += fmt::format("testtape: this is attempt {}. An earlier one failed: {}\n", row.attempts,
                                  trim(row.first_failure->message));
        }
        output += last.output;
        const bool has_error = !last.message.empty() || !last.stack_trace.empty();
        if (has_error || !output.empty()) {
            xml_.open("Output");
            if (!output.empty()) xml_.leaf("StdOut", {}, output);
            if (has_error) {
                xml_.open("ErrorInfo");
                xml_.leaf("Message", {}, last.message);
                if (!last.stack_trace.empty()) xml_.leaf("StackTrace", {}, last.stack_trace);
                xml_.close();
            }
            xml_.close();
        }
        xml_.close();
    }

    void write_definition(const Suite& suite, const Row& row, const Ids& ids) {
        const std::string assembly(suite.name());
        xml_.open("UnitTest", {{"name", std::string(row.name)}, {"storage", assembly}, {"id", ids.test}});
        if (row.unreported) {
            xml_.open("TestCategory");
            xml_.leaf("TestCategoryItem", {{"TestCategory", "testtape.unreported"}});
            xml_.close();
        }
        xml_.leaf("Execution", {{"id", ids.execution}});
        xml_.leaf("TestMethod", {{"codeBase", assembly},
                                 {"adapterTypeName", "testtape/" + suite.diagnosis().run.provider},
                                 {"className", std::string(row.fixture)},
                                 {"name", std::string(row.short_name())}});
        xml_.close();
    }

    void write_entry(const Suite& /*suite*/, const Row& /*row*/, const Ids& ids) {
        xml_.leaf("TestEntry",
                  {{"testId", ids.test}, {"executionId", ids.execution}, {"testListId", default_list}});
    }

    void write_summary() {
        const Tally& tally = results_->tally;
        const bool failed = tally[Status::failed] > 0 ||
                            std::ranges::any_of(results_->suites,
                                                [](auto& suite) { return !suite.unshown_errors().empty(); });
        xml_.open("ResultSummary", {{"outcome", failed ? "Failed" : "Completed"}});
        std::unordered_map<std::string_view, std::size_t> counts;
        for (const Suite& suite : results_->suites)
            suite.for_each([&](const Row& row) { ++counts[trx_outcome(row)]; });
        const auto count = [&](const char* outcome) { return std::to_string(counts[outcome]); };
        xml_.leaf("Counters", {{"total", std::to_string(tally.tests)},
                               {"executed", std::to_string(tally[Status::passed] + tally[Status::failed] +
                                                           tally[Status::inconclusive])},
                               {"passed", count("Passed")},
                               {"failed", count("Failed")},
                               {"error", "0"},
                               {"timeout", "0"},
                               {"aborted", "0"},
                               {"inconclusive", count("Inconclusive")},
                               {"passedButRunAborted", "0"},
                               {"notRunnable", count("NotRunnable")},
                               {"notExecuted", count("NotExecuted")},
                               {"disconnected", "0"},
                               {"warning", "0"},
                               {"completed", "0"},
                               {"inProgress", "0"},
                               {"pending", count("Pending")}});
        write_findings();
        xml_.close();
    }

    void write_findings() {
        bool any = false;
        for (const Suite& suite : results_->suites) {
            for (const Finding& finding : suite.diagnosis().findings) {
                if (finding.severity == Severity::note) continue;
                if (!std::exchange(any, true)) xml_.open("RunInfos");
                xml_.open("RunInfo", {{"computerName", ""},
                                      {"outcome", finding.severity == Severity::error ? "Error" : "Warning"},
                                      {"timestamp", trx_time(suite.timing().end.value_or(Instant()))}});
                xml_.leaf("Text", {},
                          trim(fmt::format("testtape: {}: {}: {}\n{}", suite.name(), finding.code,
                                           finding.message, details_of(finding))));
                xml_.close();
            }
        }
        if (any) xml_.close();
    }

    const Results* results_;
    XmlWriter xml_;
};

}  // namespace

void write_trx(const Results& results, const Write& write) { TrxWriter(results, write).write(); }

}  // namespace testtape::exports
