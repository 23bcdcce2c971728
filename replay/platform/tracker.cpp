#include "replay/platform/tracker.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "engine/support/text.hpp"
#include "replay/platform/announcements.hpp"
#include "replay/platform/marks.hpp"
#include "replay/platform/records.hpp"
#include "schemas/platform.hpp"
#include "schemas/result_words.hpp"

namespace testtape::platform {
namespace {

static_assert(unsent_label == result_words::without_outcome);

constexpr std::size_t most_kept = 100;

std::int64_t failures_named(const Record& record) {
    return std::ranges::count(record.results, Outcome::failed, &Observation::outcome);
}

std::int64_t failures_counted(const Record& record) {
    return record.totals.empty() ? 0 : record.totals.back().find(count::failed).value_or(0);
}

void inherit(Record& run, const Record& whole) {
    for (const auto list : {&Record::messages, &Record::damage, &Record::blemishes}) {
        for (const Message& each : whole.*list) {
            if ((run.*list).size() < most_kept) (run.*list).push_back(each);
        }
    }
    if (!run.begin) run.begin = whole.begin;
    if (!run.end) run.end = whole.end;
    if (!run.cancellation) run.cancellation = whole.cancellation;
    if (whole.period) widen(run.period, *whole.period);
    run.last_test_event = std::max(run.last_test_event, whole.last_test_event);
}

void gather_unplaced(Record& whole, Store& store) {
    const auto has_totals = [](const Record* run) { return !run->totals.empty(); };
    if (!whole.is(kind::console) || whole.runs.size() < 2 || std::ranges::all_of(whole.runs, has_totals))
        return;
    std::int64_t named = 0;
    std::int64_t placed = 0;
    for (const Record* run : whole.runs) {
        named += failures_named(*run);
        placed += std::max(failures_named(*run), failures_counted(*run));
    }
    const std::int64_t failures = std::max(failures_counted(whole), named + failures_named(whole));
    if (failures <= placed) return;
    Record& rest = store.add_run(whole.session_id);
    rest.results.take_all(whole.results);
    rest.totals = {{{{std::string(count::failed), failures - named}}, whole.end.value_or(0)}};
    rest.facts.add(group::run, fact::some_results, "true", 0);
    rest.facts.add(group::run, announced::unplaced, "true", 0);
    rest.end = whole.end;
}

void close_session(std::deque<Record>& records, Store& store) {
    for (Record& record : records) {
        for (const StatedStep& step : record.steps) {
            if (step.name == run_step)
                (step.edge == Edge::begin ? record.begin : record.end) = step.place.line;
        }
    }
    Record& whole = records.front();
    const bool loose_tests = !whole.results.empty() || !whole.started.empty() || !whole.found.empty();
    for (Record& run : records | std::views::drop(1)) {
        inherit(run, whole);
        if (whole.runs.size() > 1 && loose_tests) run.facts.add(group::run, fact::some_results, "true", 0);
        if (whole.runs.size() > 1) continue;
        for (const auto table :
             {&Record::requested, &Record::found, &Record::started, &Record::results, &Record::suite_results})
            (run.*table).take_all(whole.*table);
    }
    gather_unplaced(whole, store);
}

class PlatformTracker final : public Tracker {
public:
    void take(const Event& event, Record& record, Store& store) override {
        const auto* message = std::get_if<Log>(&event.body);
        if (message == nullptr || message->topic == topic::record || !is_of_platform(record)) return;
        if (message->topic == topic::error && record.messages.size() < most_kept)
            record.messages.push_back({{message->text, event.place.line}, message->topic});
        add_announced(message->text, event.place, record, store);
    }

    void finish(Store& store) override {
        for (auto& [id, records] : store.records()) {
            if (is_of_platform(records.front())) close_session(records, store);
        }
    }

private:
    struct Waiting {
        std::vector<Record*> exploring;  ///< They have started, and their counts are yet to come.
        Record* gave_up = nullptr;       ///< The next message is its exception's.
    };

    static Record& run_of(std::string_view assembly, const Place& place, Store& store) {
        for (Record& run : store.records().at(place.session) | std::views::drop(1)) {
            const Stated* named = assembly_of(run);
            if (named != nullptr && same_path(named->text, assembly)) return run;
        }
        Record& run = store.add_run(place.session);
        run.subjects.add(assembly_role, assembly, place.line);
        return run;
    }

    /// Hosts that run side by side mix their messages, so a count belongs to an assembly only if no other
    /// waits for one.
    void add_announced(std::string_view message, const Place& place, Record& record, Store& store) {
        auto& [exploring, gave_up] = sessions_[place.session];
        if (Record* failed = std::exchange(gave_up, nullptr)) {
            const std::string key = fmt::format("{}/{}", group::run, announced::gave_up);
            const Stated type = *failed->facts.find(key);
            failed->facts.set(key, "");
            failed->facts.add(key, fmt::format("{}: {}", type.text, trim(message)), type.line);
        }
        const auto [assembly, facts] = announcement_in(message);
        if (facts.empty()) return;
        const std::string& subject = facts.front().name;
        Record* about = place.run == 0 && !assembly.empty() ? &run_of(assembly, place, store) : &record;
        if (subject == announced::scope) exploring.push_back(about);
        if (subject == announced::matched) {
            if (place.run == 0 && exploring.size() == 1) about = exploring.front();
            if (about->runs.size() > 1) return;
            std::erase(exploring, about);
        }
        if (subject == announced::gave_up && about->facts.find(group::run, subject) == nullptr)
            gave_up = about;
        for (const Fact& fact : facts) about->facts.add(fact.group, fact.name, fact.value, place.line);
    }

    std::map<SessionId, Waiting> sessions_;
};

}  // namespace

std::unique_ptr<Tracker> make_tracker() { return std::make_unique<PlatformTracker>(); }

}  // namespace testtape::platform
