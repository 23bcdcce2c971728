#include <catch2/catch.hpp>

#include "analyzers/history/index.hpp"

namespace testtape {
namespace {

using Question = History::Question;
using TestNames = std::vector<std::string>;

TestCase with_result(const std::string& name, const Result& result) {
    static TextPool texts;
    static Record record({}, "", texts);
    record.results.add({.full_name = name}, result, 0, false);
    TestCase test{.name = record.results.back().full_name,
                  .report = record.results.ref(record.results.size() - 1)};
    judge(test, {});
    return test;
}

TestCase passing(const std::string& name, int seconds = 1) {
    return with_result(name, {.outcome = Outcome::passed, .duration = std::chrono::seconds(seconds)});
}

TestCase failing(const std::string& name) { return with_result(name, {.outcome = Outcome::failed}); }

/// Runs of one suite, a second apart.
struct PastRuns {
    Report report;

    Diagnosis& add(std::vector<TestCase> tests, const std::string& generation = "g1") {
        const Instant time(std::chrono::seconds(report.runs.size() + 1));
        return report.runs.emplace_back(Diagnosis{.run = {.assembly = "Shop.dll",
                                                          .details = {{"generation", generation}},
                                                          .steps = {{.time = time}},
                                                          .tests = std::move(tests)}});
    }

    [[nodiscard]] History history() const {
        HistoryIndex index;
        index.add("a.tape", "", report);
        return std::move(index).snapshot({.depth = History::runs_compared});
    }

    [[nodiscard]] TestNames names(Question question) const {
        const History past = history();
        TestNames found;
        for (Statement rows = past.ask(question, 100); rows.next();)
            found.emplace_back(rows.bytes(rows.columns() - 1));
        return found;
    }

    [[nodiscard]] run::Suite annotated(const TestNames& items, const std::string& variant = "") const {
        run::Suite suite{.path = "bin/Shop.dll", .variant = variant};
        for (const std::string& name : items) suite.items.push_back({.test = {.full_name = name}});
        history().annotate(suite);
        return suite;
    }
};

TEST_CASE_METHOD(PastRuns, "A test is flaky only with both outcomes on one known generation", "[history]") {
    add({passing("Flaky"), failing("Fixed"), failing("Broken")});
    add({failing("Flaky"), failing("Broken")});
    add({passing("Fixed"), passing("Retried")}, "g2").findings = {{.code = "flaky", .tests = {"Retried"}}};
    add({passing("Unknown")}, "");
    add({failing("Unknown")}, "");
    CHECK(names(Question::flaky) == TestNames{"Flaky", "Retried"});
}

TEST_CASE_METHOD(PastRuns, "Two cases of one name that differ are neither flaky nor newly failing",
                 "[history]") {
    add({passing("Twin"), failing("Twin")});
    add({passing("Twin")});
    add({passing("Twin"), failing("Twin")});
    CHECK(names(Question::flaky).empty());
    CHECK(names(Question::newly_failing).empty());
}

TEST_CASE_METHOD(PastRuns, "Skips and predictions are no part of history", "[history]") {
    add({passing("A")});
    add({with_result("A", {.outcome = Outcome::skipped})});
    add({failing("A")});
    add({passing("A")}).run.steps.front().known = Known::predicted;
    CHECK(history().runs() == 2);
    CHECK(names(Question::newly_failing) == TestNames{"A"});
}

TEST_CASE_METHOD(PastRuns, "Rows sum to their item, and equal names share their time", "[history]") {
    add({passing("A(1)", 1), passing("A(f(2))", 2), passing("A(own)", 7), passing("AB", 9),
         passing("B (x)", 4), passing("Twin", 1), passing("Twin", 3)});
    add({passing("A(3)", 5)});
    const auto items = annotated({"A", "A(own)", "B", "Twin", "Twin", "New"}).items;
    CHECK(items[0].expected == std::chrono::seconds(4));
    CHECK(items[1].expected == std::chrono::seconds(7));
    CHECK(items[2].expected == std::chrono::seconds(4));
    CHECK(items[3].expected == std::chrono::seconds(2));
    CHECK_FALSE(items[5].expected);
    CHECK_FALSE(annotated({"A"}, "other").items[0].expected);
}

TEST_CASE_METHOD(PastRuns, "Each test has its own latest runs", "[history]") {
    add({passing("Often", 1000), failing("Seldom")});
    for (int i = 0; i < 120; ++i) add({passing("Often", 2)});
    const run::Suite suite = annotated({"Often", "Seldom"});
    CHECK(suite.items[0].expected == std::chrono::seconds(2));
    CHECK(history().failed_last(suite) == std::vector{false, true});
}

TEST_CASE_METHOD(PastRuns, "A failure is lately for three runs, and last for one", "[history]") {
    add({failing("Old"), failing("Rows(gone)")});
    add({passing("Old"), failing("Late")});
    add({passing("Old"), passing("Late")});
    add({passing("Old"), passing("Late"), passing("Rows(new)"), passing("Retried"), failing("Now(1)"),
         passing("Now(2)")})
        .findings = {{.code = "flaky", .tests = {"Retried"}}};
    const run::Suite suite = annotated({"Old", "Late", "Rows", "Retried", "Now"});
    std::vector<bool> lately;
    lately.reserve(suite.items.size());
    for (const run::Item& item : suite.items) lately.push_back(item.failed_lately);
    CHECK(lately == std::vector{false, true, true, true, true});
    CHECK(history().failed_last(suite) == std::vector{false, false, false, false, true});
}

}  // namespace
}  // namespace testtape
