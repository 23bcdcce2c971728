#include "analyzers/page/transcript.hpp"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <memory>
#include <utility>

#include "engine/support/namesakes.hpp"
#include "engine/support/text.hpp"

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

std::array<NameKey, 4> keys_of(std::string_view id, std::string_view full_name, std::string_view name,
                               std::optional<Outcome> outcome) {
    const NameKey with = outcome == Outcome::failed ? key_of("failed") : no_key;
    const auto key = [](std::string_view text, NameKey seed) {
        return text.empty() ? no_key : key_of(text, seed);
    };
    return {key(id, no_key), key(full_name, with), key(name, with), key(last_part_of(name), with)};
}

/// What few results have.
struct Texts {
    Particulars particulars;  ///< Without its times.
    std::string streamed;     ///< Output that came apart from the result.
};

struct Record {
    std::array<NameKey, 4> keys{};  ///< Its id, and its names from the fullest on.
    std::optional<Outcome> outcome;
    std::optional<Instant> start;
    std::optional<Instant> end;
    std::unique_ptr<Texts> texts;

    [[nodiscard]] Particulars particulars() const {
        Particulars all = texts ? texts->particulars : Particulars();
        all.start = start;
        all.end = end;
        return all;
    }
};

/// Of one source.
using Records = std::deque<Record>;
using PlacesById = boost::unordered_flat_map<NameKey, std::size_t>;

void add_record(const Event& event, Records& all, PlacesById& by_id) {
    const auto* finished = std::get_if<TestFinished>(&event.body);
    const auto* output = std::get_if<Output>(&event.body);
    if (finished == nullptr && output == nullptr) return;
    const std::string& id = finished != nullptr ? finished->test.id : output->test_id;
    auto [place, is_new] = by_id.try_emplace(key_of(id), all.size());
    // The rows of one test can share its id.
    if (is_new || (finished != nullptr && all[place->second].outcome && !finished->result.restated)) {
        place->second = all.size();
        all.push_back({.keys = keys_of(id, {}, {}, {})});
    }
    Record& record = all[place->second];
    const auto texts = [&]() -> Texts& {
        return *(record.texts ? record.texts : record.texts = std::make_unique<Texts>());
    };
    if (finished == nullptr) {
        texts().streamed += output->text;
        return;
    }
    if (!record.outcome) record.outcome = finished->result.outcome;
    record.keys = keys_of(id, finished->test.full_name, finished->test.name, record.outcome);
    Particulars known = record.particulars();
    fill_gaps(known, particulars_of(*finished));
    record.start = std::exchange(known.start, {});
    record.end = std::exchange(known.end, {});
    if (known != Particulars()) texts().particulars = std::move(known);
}

Records records_in(const tape::Spool& events) {
    Records records;
    PlacesById by_id;
    events.replay([&](const Event& event) { add_record(event, records, by_id); });
    return records;
}

void add_source(const Records& records, const TestRun& run, std::vector<Particulars>& into) {
    std::vector<bool> used(records.size());
    std::vector<bool> served(run.tests.size());
    for (std::size_t by = 0; by < Record().keys.size() && std::ranges::count(used, false) > 0; ++by) {
        std::vector<NameKey> of_records(used.size());
        for (std::size_t i = 0; i < used.size(); ++i)
            of_records[i] = used[i] ? no_key : records[i].keys.at(by);
        std::vector<NameKey> of_tests(served.size());
        for (std::size_t i = 0; i < served.size(); ++i) {
            const TestCase& test = run.tests[i];
            if (!served[i] && (test.outcome != Outcome::not_run || test.reported == true))
                of_tests[i] = keys_of(test.id, test.name, test.name, test.outcome).at(by);
        }
        for_each_key(of_records, of_tests, [&](Places found, Places tests) {
            // Only a key that one record and one test have is a match: another test's output is worse than
            // none.
            if (found.size() != 1 || tests.size() != 1) return;
            const Record& record = records[found.front()];
            Particulars particulars = record.particulars();
            if (record.texts && !contains(particulars.output, record.texts->streamed))
                particulars.output = particulars.output + record.texts->streamed;
            fill_gaps(into[tests.front()], particulars);
            used[found.front()] = served[tests.front()] = true;
        });
    }
}

}  // namespace

void Transcript::take(const Event& event, const Catalog& /*catalog*/) {
    const auto* finished = std::get_if<TestFinished>(&event.body);
    const auto* output = std::get_if<Output>(&event.body);
    if (finished != nullptr ? !finished->test.suite : output != nullptr && !output->test_id.empty())
        runs_[event.place.run].append(event);
}

std::vector<Particulars> Transcript::of(const TestRun& run) const {
    std::vector<Particulars> all(run.tests.size());
    for (const RunId id : run.recorded_runs) {
        if (const auto kept = runs_.find(id); kept != runs_.end())
            add_source(records_in(kept->second), run, all);
    }
    return all;
}

}  // namespace testtape::page
