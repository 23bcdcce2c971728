#include "replay/platform/witness_fold.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/support/text.hpp"
#include "replay/platform/announcements.hpp"
#include "replay/platform/marks.hpp"
#include "schemas/platform.hpp"
#include "schemas/vstest.hpp"

namespace testtape::platform {
namespace {

constexpr std::size_t most_kept = 100;

void widen(std::optional<Period>& period, const Period& more) {
    if (!period || (more.dated && !period->dated)) period = more;
    if (more.dated != period->dated) return;
    // Past midnight, a clock starts again.
    const Ticks shift = !more.dated && more.from + std::chrono::hours(12) < period->from
                            ? Ticks(std::chrono::days(1))
                            : Ticks();
    period->from = std::min(period->from, more.from + shift);
    period->to = std::max(period->to, more.to + shift);
}

void keep(std::vector<Stated>& kept, const Stated& more) {
    if (kept.size() < most_kept) kept.push_back(more);
}

class Filer {
public:
    Filer(const Place& place, Witness& witness, TextPool& pool)
        : place_(&place), witness_(&witness), pool_(&pool) {}

    void operator()(const TestRequested& event) const { witness_->requested.push_back(sight(event.test)); }

    void operator()(const TestFound& event) const {
        if (!event.test.suite) witness_->found.push_back(sight(event.test));
    }

    void operator()(const TestStarted& event) const {
        if (!event.test.suite) witness_->started.push_back(sight(event.test));
    }

    void operator()(const TestFinished& event) const {
        const auto& [test, result] = event;
        (test.suite ? witness_->suite_results : witness_->results)
            .push_back({sight(test), result.outcome, text(result.status), text(result.label),
                        text(result.message.empty() ? result.reason : result.message), test.state,
                        result.start, result.duration});
    }

    void operator()(const Subject& event) const {
        if (!witness_->assembly && event.role == assembly_role) witness_->assembly = stated(event.name);
    }

    void operator()(const Fact& event) const {
        if (event.group == vstest::setting_group) {
            witness_->settings.add(event.name, event.value, place_->line);
        } else {
            witness_->facts.add(event.group, event.name, event.value, place_->line);
        }
    }

    void operator()(const Step& event) const {
        if (event.name == run_step)
            (event.edge == Edge::begin ? witness_->begin : witness_->end) = place_->line;
    }

    void operator()(const Selection& event) const {
        if (!witness_->filter && event.stage == request_stage && event.language == filter_string)
            witness_->filter = stated(event.text);
    }

    void operator()(const Totals& event) const { witness_->totals.push_back({event.counts, place_->line}); }

    void operator()(const Log& event) const {
        if (event.topic == topic::error) keep(witness_->errors, stated(event.text));
    }

    void operator()(const Cancellation& event) const {
        if (!witness_->cancellation) witness_->cancellation = stated(event.text);
    }

    void operator()(const Diagnostic& event) const {
        if (event.severity == Severity::error) keep(witness_->damage, stated(event.text));
        if (event.severity == Severity::warning) keep(witness_->blemishes, stated(event.text));
    }

    void operator()(const Output& /*event*/) const {}
    void operator()(const Opaque& /*event*/) const {}

private:
    [[nodiscard]] Stated stated(std::string said) const { return {std::move(said), place_->line}; }
    [[nodiscard]] SharedText text(std::string_view characters) const { return (*pool_)(characters); }
    [[nodiscard]] Sighting sight(const Test& test) const {
        return {text(test.id), text(test.name), text(test.full_name), place_->line, place_->time};
    }

    const Place* place_;
    Witness* witness_;
    TextPool* pool_;
};

void add_all(Statements& to, const Statements& from) {
    for (const auto& [key, stated] : from) to.add(key, stated.text, stated.line);
}

template <class T>
void move_all(std::vector<T>& to, std::vector<T>& from) {
    if (to.empty()) to.swap(from);
    std::ranges::move(std::exchange(from, {}), std::back_inserter(to));
}

std::int64_t failures_named(const Witness& witness) {
    return std::ranges::count(witness.results, Outcome::failed, &Reported::outcome);
}

std::int64_t failures_counted(const Witness& witness) {
    return witness.totals.empty() ? 0 : witness.totals.back().find(count::failed).value_or(0);
}

/// Gives a run what its session states for all.
void inherit(Witness& run, const Witness& whole) {
    add_all(run.facts, whole.facts);
    add_all(run.settings, whole.settings);
    for (const Stated& error : whole.errors) keep(run.errors, error);
    for (const Stated& damage : whole.damage) keep(run.damage, damage);
    for (const Stated& blemish : whole.blemishes) keep(run.blemishes, blemish);
    run.session_totals = whole.totals;
    if (!run.filter) run.filter = whole.filter;
    if (!run.begin) run.begin = whole.begin;
    if (!run.end) run.end = whole.end;
    if (!run.cancellation) run.cancellation = whole.cancellation;
    if (whole.period) widen(run.period, *whole.period);
}

}  // namespace

Witness& WitnessFold::Hearing::run(RunId id) {
    if (id == 0) return whole;
    Witness*& known = by_id[id];
    if (known == nullptr)
        known = &runs.emplace_back(Witness{.source = whole.source, .session = whole.session, .id = id});
    return *known;
}

Witness& WitnessFold::Hearing::run_of(std::string_view assembly, std::uint32_t line) {
    const auto known = std::ranges::find_if(
        runs, [&](const Witness& run) { return run.assembly && same_path(run.assembly->text, assembly); });
    if (known != runs.end()) return *known;
    return runs.emplace_back(Witness{
        .source = whole.source, .session = whole.session, .assembly = Stated{std::string(assembly), line}});
}

/// Hosts that run side by side mix their messages, so a count belongs to an assembly only if no other waits
/// for one.
void WitnessFold::Hearing::hear(const Log& message, const Place& place) {
    if (Witness* failed = std::exchange(gave_up, nullptr)) {
        const Stated type = *failed->fact(announced::gave_up);
        const std::string key = fmt::format("{}/{}", group::run, announced::gave_up);
        failed->facts.set(key, "");
        failed->facts.add(key, fmt::format("{}: {}", type.text, trim(message.text)), type.line);
    }
    const auto [assembly, facts] = announcement_in(message.text);
    if (facts.empty()) return;
    const std::string& subject = facts.front().name;
    Witness* about = &run(place.run);
    if (place.run == 0 && !assembly.empty()) about = &run_of(assembly, place.line);
    if (subject == announced::scope) exploring.push_back(about);
    if (subject == announced::matched) {
        if (place.run == 0 && exploring.size() == 1) about = exploring.front();
        if (about == &whole && runs.size() > 1) return;
        std::erase(exploring, about);
    }
    if (subject == announced::gave_up && about->fact(subject) == nullptr) gave_up = about;
    for (const Fact& fact : facts) about->facts.add(fact.group, fact.name, fact.value, place.line);
}

void WitnessFold::Hearing::gather_unplaced() {
    const auto has_totals = [](const Witness& run) { return !run.totals.empty(); };
    if (!whole.is(kind::console) || runs.size() < 2 || std::ranges::all_of(runs, has_totals)) return;
    std::int64_t named = 0;
    std::int64_t placed = 0;
    for (const Witness& run : runs) {
        named += failures_named(run);
        placed += std::max(failures_named(run), failures_counted(run));
    }
    const std::int64_t failures = std::max(failures_counted(whole), named + failures_named(whole));
    if (failures <= placed) return;
    Witness& rest = unplaced.emplace(Witness{.source = whole.source, .session = whole.session});
    rest.results = whole.results;
    rest.totals = {{{{std::string(count::failed), failures - named}}, whole.end.value_or(0)}};
    rest.facts.add(group::run, fact::some_results, "true", 0);
    rest.end = whole.end;
    rest.siblings = all;
    rest.unplaced = &rest;
    for (Witness& run : runs) run.unplaced = &rest;
}

void WitnessFold::Hearing::close() {
    if (std::exchange(closed, true)) return;
    const bool loose_tests = !whole.results.empty() || !whole.started.empty() || !whole.found.empty();
    if (runs.size() == 1) {
        Witness& only = runs.front();
        move_all(only.requested, whole.requested);
        move_all(only.found, whole.found);
        move_all(only.started, whole.started);
        move_all(only.results, whole.results);
        move_all(only.suite_results, whole.suite_results);
    }
    for (Witness& run : runs) {
        run.session_runs = runs.size();
        run.own_facts = run.facts;
        inherit(run, whole);
        if (runs.size() == 1) run.own_facts = run.facts;
        if (runs.size() > 1 && loose_tests) run.facts.add(group::run, fact::some_results, "true", 0);
    }
    if (whole.fact(fact::several_assemblies) == nullptr) whole.own_facts = whole.facts;
    if (runs.empty()) all.push_back(&whole);
    for (const Witness& run : runs) all.push_back(&run);
    whole.siblings = all;
    for (Witness& run : runs) run.siblings = all;
    gather_unplaced();
}

void WitnessFold::take(const Event& event, const Catalog& catalog) {
    const Place& place = event.place;
    const Source& source = catalog.source_of(place.session);
    if (catalog.session(place.session).provider != provider_id && source.kind != vstest::discovery_kind)
        return;
    const auto [entry, is_new] = sessions_.try_emplace(place.session);
    Hearing& hearing = entry->second;
    if (is_new) hearing.whole = {.source = source, .session = place.session};

    Witness& witness = hearing.run(place.run);
    if (place.time) {
        widen(witness.period, {place.time->time_since_epoch(), place.time->time_since_epoch(), true});
    } else if (place.clock) {
        widen(witness.period, {*place.clock, *place.clock, false});
    }
    std::visit(Filer(place, witness, *pool_), event.body);
    if (const auto* message = std::get_if<Log>(&event.body);
        message != nullptr && message->topic != topic::record)
        hearing.hear(*message, place);
}

std::vector<const Witness*> WitnessFold::witnesses() const {
    std::vector<const Witness*> all;
    for (auto& [session, hearing] : sessions_) {
        hearing.close();
        all.insert(all.end(), hearing.all.begin(), hearing.all.end());
        if (hearing.unplaced) all.push_back(&*hearing.unplaced);
    }
    return all;
}

}  // namespace testtape::platform
