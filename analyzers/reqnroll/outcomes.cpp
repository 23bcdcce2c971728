#include "analyzers/reqnroll/outcomes.hpp"

#include <algorithm>
#include <array>

namespace testtape::reqnroll {
namespace {

/// A result with no time is older than any other, and of two accounts of one, that with a trace counts.
auto recency_of(const LastResult& last) {
    const Result& result = last.seen.result;
    return std::pair(result.end ? result.end : result.start, last.trace.fit != StepTrace::Fit::absent);
}

template <class Results, class Key>
void keep_later(Results& results, const Key& key, LastResult last) {
    const auto known = results.find(key);
    if (known == results.end() || recency_of(last) >= recency_of(known->second))
        results.insert_or_assign(key, std::move(last));
}

}  // namespace

bool LastResult::is_stale() const {
    return trace.fit == StepTrace::Fit::other_steps || trace.fit == StepTrace::Fit::other_arguments;
}

std::string_view LastResult::status() const {
    if (is_stale()) return "stale";
    if (seen.result.outcome == Outcome::passed) return "passed";
    if (seen.result.outcome == Outcome::failed) return "failed";
    // NUnit and MSTest leave a scenario with a pending or undefined step inconclusive. VSTest says `None`.
    const bool inconclusive = seen.result.status == "Inconclusive" || seen.result.status == "None";
    return seen.result.outcome == Outcome::skipped || inconclusive ? "skipped" : "unrecognized";
}

LastOutcomes::LastOutcomes(std::span<const Excerpt> excerpts) {
    for (const Excerpt& excerpt : excerpts) matcher_.add(excerpt.document, excerpt.scenario);
}

std::vector<std::string> LastOutcomes::add(const Store& store) {
    const auto sessions = store.sessions();
    for (const Record* session : sessions) {
        add_results(*session);
        for (const Record* run : session->runs) add_results(*run);
    }
    const Scenarios scenarios(store);
    std::vector<std::string> notices = scenarios.damage;
    const auto documents =
        scenarios.attempts.empty() ? std::vector<Document>() : documents_of(scenarios, notices);
    for (const SeenAttempt& attempt : scenarios.attempts) {
        if (auto match = matcher_.match(attempt, documents[attempt.feature])) {
            SeenResult seen{attempt.record->source.name,
                            attempt.record->session_id,
                            0,
                            {.shown = match->scenario->title},
                            attempt.result};
            keep(std::move(seen), std::move(*match));
        }
    }
    if (!sessions.empty()) sessions_ += sessions.back()->session_id;
    return notices;
}

void LastOutcomes::add_results(const Record& record) {
    std::unordered_map<std::string_view, ObservationRef> found;
    for (const ObservationRef test : record.found.refs()) {
        if (!test->id.empty()) found[test->id] = test;
    }
    for (const ObservationRef result : record.results.refs()) {
        auto seen =
            result->outcome != Outcome::not_run ? as_scenario(result, found[result->id]) : std::nullopt;
        if (!seen) continue;
        if (auto match = matcher_.match(*seen)) keep(std::move(*seen), std::move(*match));
    }
}

void LastOutcomes::keep(SeenResult seen, Match match) {
    const std::string name = seen.name.method + '\n' + seen.name.shown;
    const bool is_one =
        !match.scenario->outline && arguments_in(seen.name.shown, match.scenario->title).empty();
    seen.session += sessions_;
    LastResult last{std::move(seen), std::move(match.trace)};
    if (match.row != nullptr) return keep_later(of_rows_, match.row, std::move(last));
    keep_later(of_scenarios_[match.scenario], is_one ? "" : name, std::move(last));
}

const LastResult* LastOutcomes::of(const Row& row) const {
    const auto found = of_rows_.find(&row);
    return found == of_rows_.end() ? nullptr : &found->second;
}

std::vector<const LastResult*> LastOutcomes::of(const Mapping& mapping, std::size_t scenario) const {
    const Scenario& written = mapping.feature().scenarios[scenario];
    const auto found = of_scenarios_.find(&written);
    if (found == of_scenarios_.end()) return {};
    std::vector<const LastResult*> results;
    for (const auto& [name, last] : found->second) results.push_back(&last);
    // Rows may have gone since an earlier run, so only the latest run counts.
    const auto recency = [](const LastResult* last) { return recency_of(*last); };
    const LastResult* latest = std::ranges::max(results, {}, recency);
    for (const Row& row : written.rows) {
        if (const LastResult* last = of(row)) latest = std::ranges::max(latest, last, {}, recency);
    }
    const bool all_rows_known = std::ranges::any_of(
        mapping.targets_of(scenario), [](const Target& target) { return target.attribute.has_value(); });
    std::erase_if(results, [&](const LastResult* last) {
        return last->seen.session != latest->seen.session ||
               (all_rows_known && !arguments_in(last->seen.name.shown, written.title).empty() &&
                last->seen.result.outcome != Outcome::failed);
    });
    return results;
}

std::string_view LastOutcomes::status_of(const Mapping& mapping, std::size_t scenario) const {
    std::vector<std::string_view> all;
    for (const LastResult* last : of(mapping, scenario)) all.push_back(last->status());
    const bool as_a_whole = !all.empty();
    bool any = as_a_whole;
    for (const Row& row : mapping.feature().scenarios[scenario].rows) {
        const LastResult* last = of(row);
        any = any || last != nullptr;
        if (last != nullptr) all.push_back(last->status());
        if (last == nullptr && !row.ignored && !as_a_whole) all.emplace_back("partial");
    }
    constexpr std::array<std::string_view, 6> by_gravity = {"failed",  "unrecognized", "stale",
                                                            "partial", "passed",       "skipped"};
    return any ? *std::ranges::find_first_of(by_gravity, all) : "";
}

}  // namespace testtape::reqnroll
