#include "engine/store/result_details.hpp"

#include <algorithm>

#include "engine/support/text.hpp"
#include "schemas/run.hpp"

namespace testtape {
namespace {

/// Only a name that one test has is a match: another test's output is worse than none.
std::vector<bool> with_namesakes(const std::vector<TestCase>& tests) {
    std::vector<NameKey> names(tests.size());
    std::ranges::transform(tests, names.begin(), [](const TestCase& test) { return key_of(test.name); });
    std::vector<bool> shared(tests.size());
    for_each_key(names, {}, [&](Places namesakes, Places /*none*/) {
        for (const std::size_t test : namesakes) shared[test] = namesakes.size() > 1;
    });
    return shared;
}

Matcher::Matches rows_by_test(const Observations& results, const std::vector<TestCase>& tests) {
    Matcher::Matches rows(tests.size(), Matcher::unmatched);
    bool joined = false;
    for (std::size_t i = 0; i < tests.size(); ++i) {
        for (const ObservationRef result : {tests[i].finish, tests[i].host_result, tests[i].report}) {
            if (!result || &result.table() != &results) continue;
            rows[i] = static_cast<std::uint32_t>(result.row());
            joined = true;
        }
    }
    if (joined) return rows;

    const Matcher::Matches matches = Matcher::match(results, tests);
    const std::vector<bool> unsure = with_namesakes(tests);
    for (std::uint32_t row = 0; row < matches.size(); ++row) {
        const std::size_t test = matches[row];
        if (test != Matcher::unmatched && !unsure[test] && tests[test].has_result() &&
            tests[test].failed() == (results[row].outcome == Outcome::failed))
            rows[test] = row;
    }
    return rows;
}

bool has_fine_times(std::optional<Instant> start, std::optional<Instant> end) {
    const auto fine = [](Instant time) {
        return time.time_since_epoch() % std::chrono::seconds(1) != Ticks();
    };
    return start && end && (fine(*start) || fine(*end));
}

void add_times(const Observation& result, ResultDetails& details) {
    std::optional<Instant> start = result.start;
    std::optional<Instant> end = result.end;
    if (result.duration && start && !end) end = *start + *result.duration;
    if (result.duration && end && !start) start = *end - *result.duration;
    if (details.start && (has_fine_times(details.start, details.end) || !has_fine_times(start, end))) return;
    details.start = start;
    details.end = end;
}

}  // namespace

RunResults::RunResults(const TestRun& run) {
    for (const Record* record : run.records) {
        if (record->results.empty()) continue;
        OfRecord& added = records_.emplace_back(OfRecord{record, rows_by_test(record->results, run.tests)});
        for (const auto& [id, text] : record->output) added.output[id] += text.view();
    }
}

std::vector<ObservationRef> RunResults::of(std::size_t test) const {
    std::vector<ObservationRef> all;
    for (const OfRecord& each : records_) {
        if (each.rows[test] != Matcher::unmatched) all.push_back(each.record->results.ref(each.rows[test]));
    }
    return all;
}

ResultDetails RunResults::details_of(std::size_t test) const {
    ResultDetails details;
    for (const auto& [record, rows, apart] : records_) {
        if (rows[test] == Matcher::unmatched) continue;
        const Observation result = record->results[rows[test]];
        if (details.stack_trace.empty()) details.stack_trace = result.stack_trace;
        if (details.worker.empty()) details.worker = result.fields[run::field::worker];
        if (details.output.empty()) {
            details.output = result.output.view();
            const auto more = apart.find(result.id);
            if (more != apart.end() && !contains(details.output, more->second))
                details.output += more->second;
        }
        if (details.attachments.empty()) {
            for (const auto [name, location] : result.attachments)
                details.attachments.emplace_back(location.empty() ? name : location);
        }
        add_times(result, details);
    }
    return details;
}

}  // namespace testtape
