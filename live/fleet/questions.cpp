#include "live/fleet/questions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>

// These are the questions of analyzers/history/questions.cpp, in SQL that ClickHouse accepts from 18.16 on.
// That has no WITH of a query and no windows. An alias hides a column of its name throughout its SELECT.

namespace testtape::fleet {
namespace {

// Rows may repeat, and FINAL merges them only within one shard of a ReplacingMergeTree. So the questions take
// one row for each key themselves, which holds on tables of any kind.
constexpr std::string_view distinct_runs = "(SELECT * FROM `$db`.runs ORDER BY pushed LIMIT 1 BY run)";

// A tape that was pushed while it was being written gives way to its later state, as in the index.
constexpr std::string_view counted_runs = R"(
SELECT run, suite, variant, generation, time, file, pushed FROM {0}
WHERE complete = 1 OR started = 0 OR run IN (
    SELECT argMax(run, (complete, tests, pushed)) FROM {0}
    GROUP BY file, suite, variant, generation, started))";

// The join leaves out the results of a run whose push has not ended.
constexpr std::string_view counted_results = R"(
(SELECT started, run, test, cases, failures, ticks, retried FROM `$db`.results WHERE {tests}
 LIMIT 1 BY run, test) AS r
ALL INNER JOIN ({runs}) AS u USING (run))";

constexpr std::string_view latest_of_each = "ORDER BY started DESC, pushed DESC, run DESC LIMIT";

// It changes no answer, and spares the sorting of all that never failed.
constexpr std::string_view ever_failed =
    " AND test GLOBAL IN (SELECT test FROM `$db`.results WHERE failures > 0 OR retried = 1)";

constexpr std::string_view slowest_on_server = R"(
SELECT intDiv(intDiv(total, runs) + 500, 1000) / 1e4 AS average_seconds,
       intDiv(most + 500, 1000) / 1e4 AS most_seconds, runs, suite, variant, test
FROM (SELECT sum(each) AS total, max(each) AS most, countIf(timed) AS runs, suite, variant, test
      FROM (SELECT suite, variant, test, intDiv(ifNull(ticks, 0), cases) AS each, isNotNull(ticks) AS timed
            FROM {results} {latest} {averaged} BY suite, variant, test)
      GROUP BY suite, variant, test
      HAVING runs > 0)
ORDER BY total / runs DESC, suite, variant, test)";

constexpr std::string_view flaky_on_server = R"(
SELECT sum(bad) AS failed, sum(good) AS passed, uniqExact(generation) AS generations, suite, variant, test
FROM (SELECT suite, variant, test, generation, countIf(failures = 0 AND generation != '') AS good,
             countIf(failures > 0 OR retried = 1) AS bad
      FROM (SELECT suite, variant, test, generation, cases, failures, retried
            FROM {results} {latest} {compared} BY suite, variant, test)
      GROUP BY suite, variant, test, generation, cases
      HAVING good > 0 AND bad > 0)
GROUP BY suite, variant, test
ORDER BY failed DESC, suite, variant, test)";

constexpr std::string_view newly_failing_on_server = R"(
SELECT times[pass - 1] AS failed_at, times[pass] AS passed_at, suite, variant, test
FROM (SELECT suite, variant, test,
             arrayReverseSort(groupArray((started, pushed, run, time, cases, failures))) AS past,
             arrayMap(x -> tupleElement(x, 1), past) AS starts, arrayMap(x -> tupleElement(x, 4), past) AS times,
             arrayMap(x -> tupleElement(x, 5), past) AS sizes,
             arrayFirstIndex(x -> tupleElement(x, 6) = 0, past) AS pass
      FROM (SELECT suite, variant, test, started, pushed, run, time, cases, failures
            FROM {results} {latest} {compared} BY suite, variant, test)
      GROUP BY suite, variant, test)
WHERE pass > 1 AND starts[pass] > 0 AND starts[pass - 1] > starts[pass] AND sizes[pass - 1] = sizes[pass]
ORDER BY starts[pass - 1] DESC, suite, variant, test)";

constexpr std::string_view errors_on_server = R"(
SELECT nullIf(stated, '') AS time, code, suite, variant, file
FROM (SELECT time AS stated, code, suite, variant, file, started, pushed
      FROM (SELECT started, run, code FROM `$db`.findings WHERE severity = 'error' LIMIT 1 BY run, code) AS f
      ALL INNER JOIN ({runs}) AS u USING (run))
ORDER BY started DESC, suite, variant, code, pushed DESC)";

constexpr std::string_view results_on_server = R"(
SELECT nullIf(stated, '') AS time, outcome, seconds, generation, suite, variant, test, file
FROM (SELECT time AS stated,
             multiIf(failures > 0, 'failed', retried = 1, 'passed on retry', 'passed') AS outcome,
             intDiv(ticks + 500, 1000) / 1e4 AS seconds, generation, suite, variant, test, file, started, pushed
      FROM {results})
ORDER BY started DESC, suite, variant, test, pushed DESC)";

std::string runs_that_count() { return fmt::format(counted_runs, distinct_runs); }

std::string_view pattern_on_server(History::Question question) {
    switch (question) {
        case History::Question::slowest: return slowest_on_server;
        case History::Question::flaky: return flaky_on_server;
        case History::Question::newly_failing: return newly_failing_on_server;
        case History::Question::errors: return errors_on_server;
        case History::Question::results: break;
    }
    return results_on_server;
}

/// The user's text travels as hexadecimal digits, in which nothing needs quoting.
std::string name_condition(std::string_view name_part) {
    if (name_part.empty()) return "1";
    std::string digits;
    for (const char byte : name_part) digits += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    return fmt::format("position(test, unhex('{}')) > 0", digits);
}

}  // namespace

std::size_t count_runs(Server& server) {
    Answer count = server.select(fmt::format("SELECT count() FROM ({})", runs_that_count()));
    return count.next() ? static_cast<std::size_t>(count.integer(0)) : 0;
}

Answer ask(Server& server, History::Question question, std::string_view name_part, std::size_t limit) {
    using enum History::Question;
    std::string tests = name_condition(name_part);
    if (question == flaky || question == newly_failing) tests += ever_failed;
    const std::string source = fmt::format(fmt::runtime(counted_results), fmt::arg("tests", tests),
                                           fmt::arg("runs", runs_that_count()));
    return server.select(
        fmt::format(fmt::runtime(pattern_on_server(question)), fmt::arg("results", source),
                    fmt::arg("runs", runs_that_count()), fmt::arg("latest", latest_of_each),
                    fmt::arg("averaged", History::runs_averaged),
                    fmt::arg("compared", History::runs_compared)) +
        fmt::format("\nLIMIT {}", std::min<std::size_t>(limit, std::numeric_limits<std::int32_t>::max())));
}

}  // namespace testtape::fleet
