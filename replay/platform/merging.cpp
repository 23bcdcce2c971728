#include "replay/platform/merging.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>

#include "engine/support/text.hpp"
#include "engine/support/time.hpp"
#include "replay/platform/grouping.hpp"
#include "schemas/platform.hpp"

namespace testtape::platform {
namespace {

/// Logs have the platform's own messages, result files what a logger made of them, and a console the least.
auto trust_in(const Record* record) {
    constexpr std::array order = {kind::vstest_log, kind::trx,   kind::mtp_log, kind::xunit,
                                  kind::nunit2,     kind::junit, kind::nunit3,  kind::console};
    const auto* place = std::ranges::find(order, record->source.kind);
    return std::tuple(is_host_log(*record), place - order.begin(), record->session_id);
}

/// Nothing shows which run an unreadable result file was of, so no other file can stand in for it.
bool is_remains(const Record& record) {
    return is_result_file(record) && !record.damage.empty() && record.session->runs.empty() &&
           record.results.empty() && !record.period;
}

bool is_record(const Marks* marks) { return marks->record == nullptr; }

Evidence start_of(const Marks& marks, std::uint32_t line) {
    return {marks.source->name, line, "its run began at " + format_instant(Instant(marks.period->from))};
}

std::optional<Staleness> staleness(const Marks& record, const Marks& other) {
    if (!same_assembly(record, other) || is_earlier(other, record)) return std::nullopt;
    const bool near = closeness(*record.source, *other.source).has_value();
    Staleness stale{.other_file = other.source->name, .earlier = is_earlier(record, other)};
    if (stale.earlier) {
        const bool related = near || (!other.assembly.empty() && record.source->batch == other.source->batch);
        stale.evidence = {start_of(record, 1), start_of(other, other.record->begin.value_or(1))};
        return related ? std::optional(stale) : std::nullopt;
    }
    for (const auto& [one, another] : conflicts(record, other))
        stale.evidence.insert(stale.evidence.end(), {one->evidence, another->evidence});
    const bool differs = !stale.evidence.empty() || likeness(record, other) == Likeness::apart;
    return near && differs ? std::optional(stale) : std::nullopt;
}

}  // namespace

Merger::Merger(std::span<const Record* const> records, std::vector<Marks> own_records,
               std::vector<std::string>& notices)
    : marks_(std::move(own_records)), placings_(marks_.size()) {
    std::vector<const Record*> commands;
    std::vector<const Record*> listings;
    std::vector<const Record*> apart;
    for (const Record* record : records) {
        const Stated* request = record->fact(fact::request);
        if (request != nullptr && request->text == "attachments") continue;
        if (record->is(kind::command)) {
            commands.push_back(record);
        } else if (stands_apart(*record) || is_remains(*record)) {
            apart.push_back(record);
        } else if (is_listing(*record)) {
            listings.push_back(record);
        } else {
            marks_.push_back(marks_of(*record));
        }
    }
    const std::size_t of_runs = marks_.size();
    std::ranges::transform(listings, std::back_inserter(marks_),
                           [](const Record* w) { return marks_of(*w); });

    const auto groups = group_by_run(std::span(marks_).first(of_runs), notices);
    for (const Group& group : groups) {
        if (!std::ranges::all_of(group, is_record)) add_sources(group);
    }
    find_stale_records(groups);
    add_listings(std::span(marks_).subspan(of_runs));
    add_apart(apart);
    add_commands(commands);
    find_invocations();
    find_neighbours();
}

void Merger::add_sources(const Group& group) {
    RunSources& sources = runs_.emplace_back();
    for (auto one = group.begin(); one != group.end(); ++one) {
        if (!is_record(*one)) sources.records.push_back((*one)->record);
        for (auto other = one + 1; other != group.end(); ++other)
            std::ranges::copy(conflicts(**one, **other), std::back_inserter(sources.conflicts));
    }
    std::ranges::sort(sources.records, {}, trust_in);
    if (const auto record = std::ranges::find_if(group, is_record); record != group.end()) {
        placings_[static_cast<std::size_t>(*record - marks_.data())].sources = &sources;
    } else {
        others_.push_back(&sources);
    }
}

void Merger::find_stale_records(const std::vector<Group>& groups) {
    for (std::size_t i = 0; i < placings_.size(); ++i) {
        auto& [sources, stale] = placings_[i];
        if (sources != nullptr) continue;
        for (const Group& group : groups) {
            if (std::ranges::any_of(group, is_record)) continue;
            for (const Marks* other : group) {
                if (auto found = staleness(marks_[i], *other); found && (!stale || found->earlier))
                    stale = std::move(found);
            }
        }
    }
}

void Merger::add_listings(std::span<const Marks> listings) {
    std::multimap<std::string, RunSources*> runs;
    for (RunSources& sources : runs_) runs.emplace(assembly_key(sources.assembly()), &sources);
    std::vector<std::string> unheard;
    for (const Group& group : group_by_run(listings, unheard)) {
        const Marks& fullest = **std::ranges::max_element(group, {}, [](const Marks* marks) {
            return std::pair(!marks->record->is(kind::console), marks->record->found.size());
        });
        const Record& listing = *fullest.record;
        const bool whole =
            filter_of(listing) == nullptr && listing.damage.empty() && !listing.is(kind::console);
        bool used = false;
        for (auto [run, end] = runs.equal_range(assembly_key(fullest.assembly)); whole && run != end; ++run) {
            RunSources& sources = *run->second;
            if (!same_path(sources.assembly(), fullest.assembly) ||
                !closeness(sources.records.front()->source, listing.source))
                continue;
            used = true;
            if (sources.listing == nullptr) sources.listing = &listing;
        }
        if (!used) add_sources(group);
    }
}

/// The unplaced results of a session are not needed where other sources have all those of each run.
void Merger::add_apart(std::span<const Record* const> records) {
    std::set<const Record*> needed;
    for (const RunSources& sources : runs_) {
        if (const Record* reporter = sources.reporter(); reporter != nullptr && has_all_results(*reporter))
            continue;
        for (const Record* record : sources.records) needed.insert(unplaced_of(*record));
    }
    for (const Record* record : records) {
        if (unplaced_of(*record) == nullptr || needed.contains(record))
            others_.push_back(&runs_.emplace_back(RunSources{.records = {record}}));
    }
}

void Merger::find_neighbours() {
    std::set<std::uint32_t> with_results;
    for (const RunSources& sources : runs_) {
        if (sources.has_results()) with_results.insert(sources.records.front()->source.batch);
    }
    for (RunSources& sources : runs_) {
        const auto is_console = [](const Record* record) { return record->is(kind::console); };
        sources.beside_results = sources.command == nullptr &&
                                 std::ranges::none_of(sources.records, is_console) &&
                                 with_results.contains(sources.records.front()->source.batch);
    }
}

/// A recording is a batch of its own.
void Merger::add_commands(std::span<const Record* const> commands) {
    for (const Record* command : commands) {
        const auto in_recording = [&](const Source& source) { return source.batch == command->source.batch; };
        for (std::size_t i = 0; i < placings_.size(); ++i) {
            if (placings_[i].sources == nullptr && !placings_[i].stale && in_recording(*marks_[i].source))
                placings_[i].sources = &runs_.emplace_back(RunSources{.command = command});
        }
        bool captured = false;
        for (RunSources& sources : runs_) {
            const auto is_its = [&](const Record* record) { return in_recording(record->source); };
            if (std::ranges::any_of(sources.records, is_its)) sources.command = command;
            captured |= sources.command == command;
        }
        if (!captured) others_.push_back(&runs_.emplace_back(RunSources{.command = command}));
    }
}

/// Runs are of one invocation if a session has them both, or has each with a third.
void Merger::find_invocations() {
    std::vector<std::size_t> leaders(runs_.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader_of = [&](std::size_t run) {
        while (leaders[run] != run) run = leaders[run] = leaders[leaders[run]];
        return run;
    };
    std::map<SessionId, std::size_t> first_runs;
    for (std::size_t run = 0; run < runs_.size(); ++run) {
        auto records = runs_[run].records;
        if (runs_[run].command != nullptr) records.push_back(runs_[run].command);
        for (const Record* record : records)
            leaders[leader_of(run)] =
                leader_of(first_runs.try_emplace(record->session_id, run).first->second);
    }
    invocations_.resize(runs_.size());
    for (std::size_t run = 0; run < runs_.size(); ++run) {
        auto& invocation = invocations_[leader_of(run)];
        invocation.push_back(&runs_[run]);
        runs_[run].invocation = &invocation;
        auto& namesakes = namesakes_[{leader_of(run), assembly_key(runs_[run].assembly())}];
        namesakes.push_back(&runs_[run]);
        runs_[run].namesakes = &namesakes;
    }
}

}  // namespace testtape::platform
