#include "replay/run/ledger.hpp"

#include <algorithm>
#include <utility>

#include "schemas/run.hpp"

namespace testtape::run {
namespace {

std::string field_of(const Test& test, std::string_view name) {
    const auto found = std::ranges::find(test.payload.fields, name, &Field::name);
    return found != test.payload.fields.end() ? found->value : "";
}

void take_record(const EventBody& body, Records& records) {
    if (const auto* fact = std::get_if<Fact>(&body); fact != nullptr && fact->group == group)
        records.facts.add(fact->name, fact->value, 0);
    if (const auto* selection = std::get_if<Selection>(&body); selection != nullptr && !records.filter)
        records.filter = selection->text;
    if (const auto* log = std::get_if<Log>(&body); log != nullptr && log->topic != topic::information)
        records.logs.push_back(*log);
}

void take_of_session(const Event& event, SessionLedger& session) {
    if (const auto* cancellation = std::get_if<Cancellation>(&event.body);
        cancellation != nullptr && !session.cancellation)
        session.cancellation = *cancellation;
    const auto* mark = std::get_if<Step>(&event.body);
    if (mark == nullptr) return;
    if (mark->name == step::session && mark->edge == Edge::begin) session.begin = event.place.time;
    if (mark->name == step::session && mark->edge == Edge::end)
        session.end = event.place.time.value_or(Instant());
    if (mark->name == step::task && mark->edge == Edge::end)
        session.tasks.push_back({mark->topic, mark->text});
}

}  // namespace

std::string SuiteLedger::fact(std::string_view name) const {
    const Stated* own = facts.find(name);
    const Stated* stated = own != nullptr ? own : session->facts.find(name);
    return stated != nullptr ? stated->text : "";
}

void LedgerFold::take(const Event& event, const Catalog& catalog) {
    const Place& place = event.place;
    if (catalog.session(place.session).provider != provider_id) return;
    const auto [known, is_new] = sessions_.try_emplace(place.session);
    SessionLedger& session = known->second;
    if (is_new) session.source = catalog.source_of(place.session);
    if (place.run == 0) {
        take_record(event.body, session);
        return take_of_session(event, session);
    }
    Index& index = indexes_[place.run];
    if (index.suite == nullptr) {
        index.suite = &suites_.emplace_back();
        index.suite->session = &session;
        index.suite->id = place.run;
        index.suite->begin = place.time;
    }
    take_record(event.body, *index.suite);
    take_of_suite(event, index);
}

void LedgerFold::take_of_suite(const Event& event, Index& index) {
    SuiteLedger& suite = *index.suite;
    suite.last = std::max(suite.last, event.place.time);
    if (const auto* subject = std::get_if<Subject>(&event.body)) {
        suite.path = subject->name;
    } else if (const auto* found = std::get_if<TestFound>(&event.body)) {
        if (found->test.suite) return;
        index.entries.emplace(found->test.id, suite.entries.size());
        const auto shard =
            std::max<std::int64_t>(parse_integer(field_of(found->test, field::shard)).value_or(0), 0);
        suite.entries.push_back(
            {found->test, field_of(found->test, field::left_out), static_cast<std::size_t>(shard)});
    } else if (const auto* started = std::get_if<TestStarted>(&event.body)) {
        if (const auto entry = index.entries.find(started->test.id); entry != index.entries.end())
            suite.entries[entry->second].started = true;
    } else if (const auto* finished = std::get_if<TestFinished>(&event.body)) {
        take_result(*finished, index);
    } else if (const auto* log = std::get_if<Log>(&event.body)) {
        if (log->topic == topic::spread) mark_spread(log->text, index);
    } else if (const auto* mark = std::get_if<Step>(&event.body)) {
        suite.hosts += mark->name == step::batch && mark->edge == Edge::begin ? 1U : 0U;
        if (mark->name != step::batch) return;
        for (const auto& [entry, attempt] : std::exchange(index.repeated[mark->topic], {})) {
            if (mark->text == "completed") drop_outdated_rows(entry, attempt, index);
        }
    }
}

/// A whole attempt takes the place of all before it, whose rows may have had other names.
void LedgerFold::drop_outdated_rows(std::size_t entry, const std::string& attempt, Index& index) {
    std::vector<Row>& rows = index.suite->entries[entry].rows;
    const auto outdated =
        std::ranges::stable_partition(rows, [&](const Row& row) { return row.attempt == attempt; });
    if (outdated.empty() || outdated.size() == rows.size()) return;
    for (const Row& row : outdated) {
        if (row.result.outcome == Outcome::failed && !rows.front().earlier_failure)
            rows.front().earlier_failure = row.result;
        rows.front().attempts = std::max(rows.front().attempts, row.attempts + 1);
    }
    rows.erase(outdated.begin(), outdated.end());
    index.rows.erase(index.rows.lower_bound({entry, ""}), index.rows.lower_bound({entry + 1, ""}));
    for (std::size_t i = 0; i < rows.size(); ++i) index.rows[{entry, rows[i].name}].rows.push_back(i);
}

void LedgerFold::mark_spread(const std::string& name, Index& index) {
    std::vector<Entry>& entries = index.suite->entries;
    if (!index.by_name.contains(name)) {
        index.by_name.clear();
        for (std::size_t i = 0; i < entries.size(); ++i) {
            index.by_name.emplace(entries[i].test.full_name, i);
            for (const Row& row : entries[i].rows) index.by_name.emplace(row.name, i);
        }
    }
    for (auto [named, end] = index.by_name.equal_range(name); named != end; ++named) {
        Entry& entry = entries[named->second];
        if (std::exchange(entry.spread, true)) continue;
        for (Row& row : entry.rows) row.spread = true;
    }
}

void LedgerFold::take_result(const TestFinished& finished, Index& index) {
    const auto& [test, result] = finished;
    const auto entry = index.entries.find(test.id);
    if (entry == index.entries.end()) return index.suite->strangers.push_back({test.full_name, result});
    std::vector<Row>& rows = index.suite->entries[entry->second].rows;
    Namesakes& namesakes = index.rows[{entry->second, test.full_name}];
    const std::string attempt = field_of(test, field::attempt);
    const std::string worker = field_of(test, field::worker);
    if (attempt != "1") index.repeated[worker][entry->second] = attempt;
    if (std::exchange(namesakes.attempt, attempt) != attempt) namesakes.next = 0;
    if (namesakes.next++ == namesakes.rows.size()) {
        namesakes.rows.push_back(rows.size());
        return rows.push_back({.name = test.full_name,
                               .result = result,
                               .attempt = attempt,
                               .worker = worker,
                               .spread = index.suite->entries[entry->second].spread});
    }
    Row& row = rows[namesakes.rows[namesakes.next - 1]];
    if (row.result.outcome == Outcome::failed && !row.earlier_failure) row.earlier_failure = row.result;
    row.result = result;
    row.attempt = attempt;
    row.worker = worker;
    ++row.attempts;
}

}  // namespace testtape::run
