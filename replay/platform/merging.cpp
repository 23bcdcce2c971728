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
auto trust_in(const Witness* witness) {
    constexpr std::array order = {kind::vstest_log, kind::trx,   kind::mtp_log, kind::xunit,
                                  kind::nunit2,     kind::junit, kind::nunit3,  kind::console};
    const auto* place = std::ranges::find(order, witness->source.kind);
    return std::tuple(witness->is_host_log(), place - order.begin(), witness->session);
}

bool is_record(const Marks* marks) { return marks->witness == nullptr; }

Evidence start_of(const Marks& marks, std::uint32_t line) {
    return {marks.source->name, line, "its run began at " + format_instant(Instant(marks.period->from))};
}

std::optional<Staleness> staleness(const Marks& record, const Marks& other) {
    if (!same_assembly(record, other) || is_earlier(other, record)) return std::nullopt;
    const bool near = closeness(*record.source, *other.source).has_value();
    Staleness stale{.other_file = other.source->name, .earlier = is_earlier(record, other)};
    if (stale.earlier) {
        const bool related = near || (!other.assembly.empty() && record.source->batch == other.source->batch);
        stale.evidence = {start_of(record, 1), start_of(other, other.witness->begin.value_or(1))};
        return related ? std::optional(stale) : std::nullopt;
    }
    for (const auto& [one, another] : conflicts(record, other))
        stale.evidence.insert(stale.evidence.end(), {one->evidence, another->evidence});
    const bool differs = !stale.evidence.empty() || likeness(record, other) == Likeness::apart;
    return near && differs ? std::optional(stale) : std::nullopt;
}

}  // namespace

Merger::Merger(std::span<const Witness* const> witnesses, std::vector<Marks> records,
               std::vector<std::string>& notices)
    : marks_(std::move(records)), placings_(marks_.size()) {
    std::vector<const Witness*> commands;
    std::vector<const Witness*> listings;
    std::vector<const Witness*> apart;
    for (const Witness* witness : witnesses) {
        const Stated* request = witness->fact(fact::request);
        if (request != nullptr && request->text == "attachments") continue;
        if (witness->is(kind::command)) {
            commands.push_back(witness);
        } else if (witness->stands_apart()) {
            apart.push_back(witness);
        } else if (witness->is_listing()) {
            listings.push_back(witness);
        } else {
            marks_.push_back(marks_of(*witness));
        }
    }
    const std::size_t of_runs = marks_.size();
    std::ranges::transform(listings, std::back_inserter(marks_),
                           [](const Witness* w) { return marks_of(*w); });

    const auto groups = group_by_run(std::span(marks_).first(of_runs), notices);
    for (const Group& group : groups) {
        if (!std::ranges::all_of(group, is_record)) add_account(group);
    }
    find_stale_records(groups);
    add_listings(std::span(marks_).subspan(of_runs));
    add_apart(apart);
    add_commands(commands);
    find_invocations();
    find_neighbours();
}

void Merger::add_account(const Group& group) {
    Account& account = accounts_.emplace_back();
    for (auto one = group.begin(); one != group.end(); ++one) {
        if (!is_record(*one)) account.witnesses.push_back((*one)->witness);
        for (auto other = one + 1; other != group.end(); ++other)
            std::ranges::copy(conflicts(**one, **other), std::back_inserter(account.conflicts));
    }
    std::ranges::sort(account.witnesses, {}, trust_in);
    if (const auto record = std::ranges::find_if(group, is_record); record != group.end()) {
        placings_[static_cast<std::size_t>(*record - marks_.data())].account = &account;
    } else {
        others_.push_back(&account);
    }
}

void Merger::find_stale_records(const std::vector<Group>& groups) {
    for (std::size_t i = 0; i < placings_.size(); ++i) {
        auto& [account, stale] = placings_[i];
        if (account != nullptr) continue;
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
    std::multimap<std::string, Account*> runs;
    for (Account& account : accounts_) runs.emplace(assembly_key(account.assembly()), &account);
    std::vector<std::string> unheard;
    for (const Group& group : group_by_run(listings, unheard)) {
        const Marks& fullest = **std::ranges::max_element(group, {}, [](const Marks* marks) {
            return std::pair(!marks->witness->is(kind::console), marks->witness->found.size());
        });
        const Witness& listing = *fullest.witness;
        const bool whole = !listing.filter && listing.damage.empty() && !listing.is(kind::console);
        bool used = false;
        for (auto [run, end] = runs.equal_range(assembly_key(fullest.assembly)); whole && run != end; ++run) {
            Account& account = *run->second;
            if (!same_path(account.assembly(), fullest.assembly) ||
                !closeness(account.witnesses.front()->source, listing.source))
                continue;
            used = true;
            if (account.listing == nullptr) account.listing = &listing;
        }
        if (!used) add_account(group);
    }
}

/// The unplaced results of a session are not needed where other sources have all those of each run.
void Merger::add_apart(std::span<const Witness* const> witnesses) {
    std::set<const Witness*> needed;
    for (const Account& account : accounts_) {
        if (const Witness* reporter = account.reporter(); reporter != nullptr && reporter->has_all_results())
            continue;
        for (const Witness* witness : account.witnesses) needed.insert(witness->unplaced);
    }
    for (const Witness* witness : witnesses) {
        if (witness->unplaced == nullptr || needed.contains(witness))
            others_.push_back(&accounts_.emplace_back(Account{.witnesses = {witness}}));
    }
}

void Merger::find_neighbours() {
    std::set<std::uint32_t> with_results;
    for (const Account& account : accounts_) {
        if (account.has_results()) with_results.insert(account.witnesses.front()->source.batch);
    }
    for (Account& account : accounts_) {
        const auto is_console = [](const Witness* witness) { return witness->is(kind::console); };
        account.beside_results = account.command == nullptr &&
                                 std::ranges::none_of(account.witnesses, is_console) &&
                                 with_results.contains(account.witnesses.front()->source.batch);
    }
}

/// A recording is a batch of its own.
void Merger::add_commands(std::span<const Witness* const> commands) {
    for (const Witness* command : commands) {
        const auto in_recording = [&](const Source& source) { return source.batch == command->source.batch; };
        for (std::size_t i = 0; i < placings_.size(); ++i) {
            if (placings_[i].account == nullptr && !placings_[i].stale && in_recording(*marks_[i].source))
                placings_[i].account = &accounts_.emplace_back(Account{.command = command});
        }
        bool captured = false;
        for (Account& account : accounts_) {
            const auto is_its = [&](const Witness* witness) { return in_recording(witness->source); };
            if (std::ranges::any_of(account.witnesses, is_its)) account.command = command;
            captured |= account.command == command;
        }
        if (!captured) others_.push_back(&accounts_.emplace_back(Account{.command = command}));
    }
}

/// Runs are of one invocation if a session has them both, or has each with a third.
void Merger::find_invocations() {
    std::vector<std::size_t> leaders(accounts_.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader_of = [&](std::size_t run) {
        while (leaders[run] != run) run = leaders[run] = leaders[leaders[run]];
        return run;
    };
    std::map<SessionId, std::size_t> first_runs;
    for (std::size_t run = 0; run < accounts_.size(); ++run) {
        auto witnesses = accounts_[run].witnesses;
        if (accounts_[run].command != nullptr) witnesses.push_back(accounts_[run].command);
        for (const Witness* witness : witnesses)
            leaders[leader_of(run)] = leader_of(first_runs.try_emplace(witness->session, run).first->second);
    }
    invocations_.resize(accounts_.size());
    for (std::size_t run = 0; run < accounts_.size(); ++run) {
        auto& invocation = invocations_[leader_of(run)];
        invocation.push_back(&accounts_[run]);
        accounts_[run].invocation = &invocation;
    }
}

}  // namespace testtape::platform
