#include "analyzers/history/questions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <limits>

namespace testtape {
namespace {

// live/fleet/questions.cpp asks the same of a server. Times are summed and rounded as integers, so that
// the two agree to the last digit, and on what is a tie.
constexpr std::string_view slowest_sql = R"(
SELECT (sum(r.ticks / r.cases) / count(*) + 500) / 1000 / 1e4 AS average_seconds,
       (max(r.ticks / r.cases) + 500) / 1000 / 1e4 AS most_seconds,
       count(*) AS runs, u.suite AS suite, u.variant AS variant, r.test AS test
FROM results AS r JOIN runs AS u ON u.run = r.run
WHERE r.age <= {averaged} AND r.ticks IS NOT NULL
GROUP BY u.suite, u.variant, r.test
ORDER BY avg(r.ticks / r.cases) DESC, suite, variant, test)";

// Cases of one name cannot be told apart, so only runs that had as many of them are compared. The test of
// `r.test` changes no answer, and spares the sorting of all that never failed.
constexpr std::string_view flaky_sql = R"(
SELECT sum(bad) AS failed, sum(good) AS passed, count(DISTINCT generation) AS generations, suite, variant, test
FROM (SELECT u.suite AS suite, u.variant AS variant, r.test AS test, u.generation AS generation,
             sum(CASE WHEN r.failures = 0 THEN 1 ELSE 0 END) AS good,
             sum(CASE WHEN r.failures > 0 THEN 1
                      WHEN (r.run, r.test) IN (SELECT run, test FROM findings WHERE code = 'flaky') THEN 1
                      ELSE 0 END) AS bad
      FROM results AS r JOIN runs AS u ON u.run = r.run
      WHERE r.age <= {compared} AND u.generation <> ''
        AND r.test IN (SELECT test FROM results WHERE failures > 0
                       UNION ALL SELECT test FROM findings WHERE code = 'flaky')
      GROUP BY u.suite, u.variant, r.test, u.generation, r.cases) AS builds
WHERE good > 0 AND bad > 0
GROUP BY suite, variant, test
ORDER BY failed DESC, suite, variant, test)";

// The latest pass of a test, beside the failure after it. Runs without a date, or with the same one, have no
// known order.
constexpr std::string_view newly_failing_sql = R"(
SELECT failed_at, time AS passed_at, suite, variant, test
FROM (SELECT u.time, u.started, u.suite, u.variant, r.test, r.cases, r.failures,
             sum(r.failures = 0) OVER later AS passes, lag(u.time) OVER later AS failed_at,
             lag(u.started) OVER later AS failed, lag(r.cases) OVER later AS failed_cases
      FROM results AS r JOIN runs AS u ON u.run = r.run
      WHERE r.age <= {compared} AND r.test IN (SELECT test FROM results WHERE age = 1 AND failures > 0)
      WINDOW later AS (PARTITION BY u.suite, u.variant, r.test ORDER BY r.age))
WHERE failures = 0 AND passes = 1 AND started > 0 AND failed > started AND failed_cases = cases
ORDER BY failed DESC, suite, variant, test)";

constexpr std::string_view errors_sql = R"(
SELECT u.time AS time, e.code AS code, u.suite AS suite, u.variant AS variant, e.file AS file
FROM errors AS e JOIN runs AS u ON u.run = e.run
ORDER BY u.started DESC, suite, variant, code, u.run DESC)";

constexpr std::string_view results_sql = R"(
SELECT u.time AS time,
       CASE WHEN r.failures > 0 THEN 'failed'
            WHEN (r.run, r.test) IN (SELECT run, test FROM findings WHERE code = 'flaky') THEN 'passed on retry'
            ELSE 'passed' END AS outcome,
       (r.ticks + 500) / 1000 / 1e4 AS seconds, u.generation AS generation, u.suite AS suite, u.variant AS variant,
       r.test AS test, u.file AS file
FROM results AS r JOIN runs AS u ON u.run = r.run
ORDER BY u.started DESC, suite, variant, test, r.age)";

std::string_view pattern_of(History::Question question) {
    switch (question) {
        case History::Question::slowest: return slowest_sql;
        case History::Question::flaky: return flaky_sql;
        case History::Question::newly_failing: return newly_failing_sql;
        case History::Question::errors: return errors_sql;
        case History::Question::results: break;
    }
    return results_sql;
}

}  // namespace

std::string sql_of(History::Question question, std::size_t limit) {
    return fmt::format(fmt::runtime(pattern_of(question)), fmt::arg("averaged", History::runs_averaged),
                       fmt::arg("compared", History::runs_compared)) +
           fmt::format("\nLIMIT {}", std::min<std::size_t>(limit, std::numeric_limits<std::int32_t>::max()));
}

}  // namespace testtape
