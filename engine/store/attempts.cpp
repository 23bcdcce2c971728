#include "engine/store/attempts.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "engine/store/matcher.hpp"
#include "schemas/run.hpp"

namespace testtape {
namespace {

std::string_view attempt_of(ObservationRef result) { return result->fields[run::field::attempt]; }

/// The rows of one test, as its results come.
class DataRows {
public:
    explicit DataRows(const TestCase& test) : test_(test) { test_.report = {}; }

    /// Rows of one name are told apart by their order within an attempt.
    void add(ObservationRef result) {
        const Text name = result->full_name;
        Namesakes& namesakes = by_name_[name];
        if (std::exchange(namesakes.attempt, attempt_of(result)) != attempt_of(result)) namesakes.next = 0;
        if (namesakes.next++ == namesakes.rows.size()) {
            namesakes.rows.push_back(rows_.size());
            rows_.push_back(test_);
            rows_.back().name = name;
        } else {
            TestCase& row = rows_[namesakes.rows[namesakes.next - 1]];
            supersede(row, row);
        }
        rows_[namesakes.rows[namesakes.next - 1]].report = result;
    }

    /// A whole attempt takes the place of all before it, whose rows may have had other names.
    void complete(std::string_view attempt) {
        const auto outdated = std::ranges::stable_partition(
            rows_, [&](const TestCase& row) { return attempt_of(row.report) == attempt; });
        if (outdated.empty() || outdated.size() == rows_.size()) return;
        for (const TestCase& row : outdated) supersede(row, rows_.front());
        rows_.erase(outdated.begin(), outdated.end());
        by_name_.clear();
        for (std::size_t i = 0; i < rows_.size(); ++i) by_name_[rows_[i].name].rows.push_back(i);
    }

    std::vector<TestCase> take() && { return std::move(rows_); }

private:
    struct Namesakes {
        std::vector<std::size_t> rows;
        std::string_view attempt;
        std::size_t next = 0;
    };

    static void supersede(const TestCase& old, TestCase& later) {
        if (old.report->outcome == Outcome::failed && !later.first_failure) later.first_failure = old.report;
        later.attempts =
            static_cast<std::uint8_t>(std::clamp(old.attempts + 1, int{later.attempts}, UINT8_MAX));
    }

    TestCase test_;
    std::vector<TestCase> rows_;
    std::map<Text, Namesakes> by_name_;
};

/// When each worker's batches ended.
class Batches {
public:
    explicit Batches(const Record& record) {
        for (const StatedStep& step : record.steps) {
            if (step.name == run::step::batch) by_worker_[step.topic].push_back(&step);
        }
    }

    /// The end of the batch that gave this result, if that batch was completed.
    [[nodiscard]] const StatedStep* completion_of(ObservationRef result) const {
        const auto steps = by_worker_.find(result->fields[run::field::worker]);
        if (steps == by_worker_.end()) return nullptr;
        const auto next = std::ranges::upper_bound(steps->second, result.row(), {}, &StatedStep::results);
        return next != steps->second.end() && (*next)->text == "completed" ? *next : nullptr;
    }

private:
    std::map<std::string_view, std::vector<const StatedStep*>> by_worker_;
};

std::vector<TestCase> rows_of(const TestCase& test, const std::vector<ObservationRef>& more,
                              const Batches& batches) {
    DataRows rows(test);
    ObservationRef last;
    const auto end_attempt = [&](std::size_t next_row) {
        const StatedStep* end = last && attempt_of(last) != "1" ? batches.completion_of(last) : nullptr;
        if (end != nullptr && end->results <= next_row) rows.complete(attempt_of(last));
    };
    rows.add(last = test.report);
    for (const ObservationRef result : more) {
        end_attempt(result.row());
        rows.add(last = result);
    }
    end_attempt(SIZE_MAX);
    return std::move(rows).take();
}

void mark_spread(const Record& record, std::vector<TestCase>& tests) {
    std::unordered_set<std::string_view> names;
    for (const Message& message : record.messages) {
        if (message.topic == run::topic::spread) names.insert(message.text);
    }
    if (names.empty()) return;
    std::unordered_set<std::string_view> ids;
    for (const TestCase& test : tests) {
        const bool named = names.contains(test.name) ||
                           (test.found && names.contains(test.found->full_name)) ||
                           (test.first_failure && names.contains(test.first_failure->full_name));
        if (named) ids.insert(test.id);
    }
    for (TestCase& test : tests) test.spread = ids.contains(test.id);
}

}  // namespace

std::vector<TestCase> match_attempts(const Record& record) {
    std::vector<TestCase> tests;
    tests.reserve(record.found.size());
    Matcher matcher(tests);
    matcher.add_each(record.found, &TestCase::found);
    const std::size_t found = tests.size();
    matcher.join_by_id(record.started, &TestCase::start);
    tests.resize(found);

    std::map<std::size_t, std::vector<ObservationRef>> more;
    for (const auto& [test, result] : matcher.join_by_id(record.results, &TestCase::report)) {
        if (test < found) {
            more[test].push_back(result);
        } else {
            tests.push_back({.name = result->full_name, .report = result});
        }
    }
    for (TestCase& test : tests) {
        if (test.report) test.name = test.report->full_name;
        if (!test.found) test.id = {};
    }
    if (more.empty()) return tests;

    const Batches batches(record);
    std::vector<TestCase> rows;
    rows.reserve(tests.size());
    for (std::size_t i = 0; i < tests.size(); ++i) {
        const auto results = more.find(i);
        if (results == more.end()) {
            rows.push_back(tests[i]);
        } else {
            std::ranges::copy(rows_of(tests[i], results->second, batches), std::back_inserter(rows));
        }
    }
    mark_spread(record, rows);
    return rows;
}

}  // namespace testtape
