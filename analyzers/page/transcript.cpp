#include "analyzers/page/transcript.hpp"

#include <algorithm>

namespace testtape::page {
namespace {

Particulars particulars_of(const TestFinished& finished) {
    const auto& [test, result] = finished;
    Particulars particulars{result.stack_trace, result.output, "", result.start, result.end};
    const auto worker = std::ranges::find(test.payload.fields, "worker", &Field::name);
    if (worker != test.payload.fields.end()) particulars.worker = worker->value;
    if (result.duration && result.start && !result.end) particulars.end = *result.start + *result.duration;
    if (result.duration && result.end && !result.start) particulars.start = *result.end - *result.duration;
    for (const Attachment& attachment : result.attachments)
        particulars.attachments.push_back(attachment.location.empty() ? attachment.name
                                                                      : attachment.location);
    return particulars;
}

bool has_fine_times(const Particulars& particulars) {
    const auto fine = [](Instant time) {
        return time.time_since_epoch() % std::chrono::seconds(1) != Ticks();
    };
    return particulars.start && particulars.end && (fine(*particulars.start) || fine(*particulars.end));
}

void fill_gaps(Particulars& into, const Particulars& from) {
    if (into.stack_trace.empty()) into.stack_trace = from.stack_trace;
    if (into.output.empty()) into.output = from.output;
    if (into.worker.empty()) into.worker = from.worker;
    if (into.attachments.empty()) into.attachments = from.attachments;
    if (!into.start || (!has_fine_times(into) && has_fine_times(from))) {
        into.start = from.start;
        into.end = from.end;
    }
}

/// Before any arguments.
std::string_view last_part_of(std::string_view name) {
    return name.substr(name.rfind('.', name.find('(')) + 1);
}

}  // namespace

void Transcript::take(const Event& event, const Catalog& /*catalog*/) {
    const auto* finished = std::get_if<TestFinished>(&event.body);
    const auto* output = std::get_if<Output>(&event.body);
    if (finished != nullptr ? finished->test.suite : output == nullptr || output->test_id.empty()) return;
    auto& [all, by_id] = runs_[event.place.run];
    const std::string& id = finished != nullptr ? finished->test.id : output->test_id;
    auto [place, is_new] = by_id.try_emplace(id, all.size());
    // The rows of one test can share its id.
    if (is_new || (finished != nullptr && all[place->second].outcome && !finished->result.restated)) {
        place->second = all.size();
        all.push_back({.id = id});
    }
    Record& record = all[place->second];
    if (finished == nullptr) {
        record.streamed += output->text;
        return;
    }
    record.full_name = finished->test.full_name;
    record.name = finished->test.name;
    if (!record.outcome) record.outcome = finished->result.outcome;
    fill_gaps(record.particulars, particulars_of(*finished));
}

void Transcript::add_source(const Records& records, const TestRun& run, std::vector<Particulars>& into) {
    std::vector<bool> used(records.all.size());
    std::vector<bool> served(run.tests.size());
    // Only a key that one record and one test have is a match: another test's output is worse than none.
    const auto match = [&](const auto& key_of_record, const auto& key_of_test) {
        TextMap<std::pair<std::vector<std::size_t>, std::vector<std::size_t>>> groups;
        for (std::size_t i = 0; i < used.size(); ++i) {
            if (!used[i]) groups[key_of_record(records.all[i])].first.push_back(i);
        }
        if (groups.empty()) return;
        for (std::size_t i = 0; i < served.size(); ++i) {
            const TestCase& test = run.tests[i];
            if (!served[i] && (test.outcome != Outcome::not_run || test.reported == true))
                groups[key_of_test(test)].second.push_back(i);
        }
        for (const auto& [key, group] : groups) {
            if (key.empty() || group.first.size() != 1 || group.second.size() != 1) continue;
            const Record& record = records.all[group.first.front()];
            Particulars particulars = record.particulars;
            if (!contains(particulars.output, record.streamed)) particulars.output += record.streamed;
            fill_gaps(into[group.second.front()], particulars);
            used[group.first.front()] = served[group.second.front()] = true;
        }
    };
    const auto with_outcome = [](std::string_view name, std::optional<Outcome> outcome) {
        return std::string(name) + (outcome == Outcome::failed ? "\nfailed" : "");
    };
    match([](const Record& r) { return r.id; }, [](const TestCase& t) { return t.id; });
    match([&](const Record& r) { return with_outcome(r.full_name, r.outcome); },
          [&](const TestCase& t) { return with_outcome(t.name, t.outcome); });
    match([&](const Record& r) { return with_outcome(r.name, r.outcome); },
          [&](const TestCase& t) { return with_outcome(t.name, t.outcome); });
    match([&](const Record& r) { return with_outcome(last_part_of(r.name), r.outcome); },
          [&](const TestCase& t) { return with_outcome(last_part_of(t.name), t.outcome); });
}

std::vector<Particulars> Transcript::of(const TestRun& run) const {
    std::vector<Particulars> all(run.tests.size());
    for (const RunId id : run.recorded_runs) {
        if (const auto records = runs_.find(id); records != runs_.end())
            add_source(records->second, run, all);
    }
    return all;
}

}  // namespace testtape::page
