#include "analyzers/sql/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "analyzers/sql/event_row.hpp"
#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"
#include "engine/support/time.hpp"
#include "schemas/embedded.h"

namespace testtape {
namespace {

template <class T, class Convert>
auto mapped(const std::optional<T>& value, const Convert& convert)
    -> std::optional<decltype(convert(*value))> {
    if (!value) return std::nullopt;
    return convert(*value);
}

template <class T>
std::optional<T> unless_empty(const T& value) {
    return value == T() ? std::nullopt : std::optional(value);
}

Statement prepare_query(Database& database, std::string_view query) {
    try {
        database.allow_only_queries();
        return database.prepare(query);
    } catch (const Error& error) {
        throw Error(
            fmt::format("the query cannot be run: {}. Give one SELECT over runs, steps, tests, findings, "
                        "finding_tests, undetermined or events",
                        error.what()));
    }
}

bool mentions_events(std::string query) {
    std::ranges::transform(query, query.begin(),
                           [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return contains(query, "events");
}

class ReportWriter {
public:
    explicit ReportWriter(Database& database) : database_(&database) {}

    void add(const Diagnosis& diagnosis) {
        const TestRun& run = diagnosis.run;
        const auto detail = [&](std::string_view name) {
            const auto found = std::ranges::find(run.details, name, &Detail::name);
            return found != run.details.end() ? found->value : std::nullopt;
        };
        runs_.run(++run_, run.provider, unless_empty(run.assembly), run.scenario, run.complete,
                  detail("adapter"), detail("framework"), run.files.front());
        for (const RunId recorded : run.recorded_runs) recorded_.run(recorded, run_);
        for (const ChainStep& step : run.steps) add(step, std::nullopt);
        for (const TestCase& test : run.tests) {
            tests_.run(run_, test.id.view(), test.name.view(),
                       mapped(test.outcome, [](Outcome outcome) { return name_of(outcome); }), test.asked,
                       test.executed, test.reported, test.on_request, mapped(test.duration(), to_seconds),
                       unless_empty(test.message()));
        }
        for (const Finding& finding : diagnosis.findings) {
            findings_.run(++finding_, run_, finding.code, name_of(finding.severity), finding.message,
                          unless_empty(finding.cause), unless_empty(finding.step), finding.tests.size());
            for (const std::string& name : finding.tests) finding_tests_.run(finding_, name);
        }
        for (const auto& [code, needs] : diagnosis.undetermined) undetermined_.run(run_, code, needs);
    }

private:
    void add(const ChainStep& step, std::optional<std::int64_t> parent) {
        const std::int64_t id = ++step_;
        std::vector<std::string> counts;
        counts.reserve(step.counts.size());
        for (const auto& [name, value] : step.counts) counts.push_back(fmt::format("\"{}\":{}", name, value));
        steps_.run(id, run_, parent, step.name, name_of(step.known), step.finished, step.filter_in,
                   step.filter_out, fmt::format("{{{}}}", fmt::join(counts, ",")),
                   mapped(step.time, format_instant), mapped(step.clock, format_clock),
                   mapped(step.duration, to_seconds), unless_empty(step.line));
        for (const ChainStep& inner : step.steps) add(inner, id);
    }

    Database* database_;
    Statement runs_ = database_->prepare("INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
    Statement recorded_ = database_->prepare("INSERT OR IGNORE INTO temp.recorded VALUES (?, ?)");
    Statement steps_ = database_->prepare("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    Statement tests_ = database_->prepare("INSERT INTO tests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    Statement findings_ = database_->prepare("INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
    Statement finding_tests_ = database_->prepare("INSERT INTO finding_tests VALUES (?, ?)");
    Statement undetermined_ = database_->prepare("INSERT INTO undetermined VALUES (?, ?, ?)");
    std::int64_t run_ = 0;
    std::int64_t step_ = 0;
    std::int64_t finding_ = 0;
};

}  // namespace

Tables::Tables(std::vector<Analyzer> analyzers, std::string_view query)
    : Analysis(std::move(analyzers)), query_(query) {
    Database rehearsal;
    rehearsal.execute(schema::query_sql);
    prepare_query(rehearsal, query_);

    database_.execute("PRAGMA temp_store = MEMORY; BEGIN");
    database_.execute(schema::query_sql);
    if (mentions_events(query_))
        add_event_ = database_.prepare("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
}

void Tables::append(const Event& event) {
    Analysis::append(event);
    if (!add_event_) return;
    const Place& place = event.place;
    const EventRow row = row_of(event.body);
    add_event_->run(place.run, source_of(place.session).name, unless_empty(place.line),
                    mapped(place.time, format_instant), mapped(place.clock, format_clock), row.kind,
                    row.test_id, row.name, row.text, row.data);
}

Statement Tables::answer(const Report& report) {
    add_event_.reset();
    // Several recorded runs, such as a listing and an execution, become one run of the report.
    database_.execute("CREATE TEMP TABLE recorded (id INTEGER PRIMARY KEY, run INTEGER)");
    {
        ReportWriter writer(database_);
        for (const Diagnosis& diagnosis : report.runs) writer.add(diagnosis);
    }
    database_.execute(
        "UPDATE events SET run = (SELECT recorded.run FROM temp.recorded WHERE recorded.id = events.run);"
        "DROP TABLE temp.recorded; COMMIT");
    return prepare_query(database_, query_);
}

}  // namespace testtape
