#include "live/impact/affected.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/run/priority.hpp"
#include "engine/run/units.hpp"
#include "live/impact/files.hpp"
#include "live/os/deadline.hpp"
#include "live/os/interrupt.hpp"
#include "schemas/impact.hpp"
#include "schemas/run.hpp"

namespace testtape::impact {
namespace {

const Entry* entry_of(const run::Item& item, const Map& map) {
    const auto found = map.entries.find(hash_of(item.test.full_name));
    return found != map.entries.end() ? &found->second : nullptr;
}

/// Those of the other shards too, so that all shards say the same of each test.
bool is_wanted(const run::Item& item) { return item.left_out.empty() || item.shard != 0; }

/// Tests with a declared order may need each other.
void choose_ties(run::Suite& suite, std::span<const std::size_t> wanted) {
    const auto bindings = [](const run::Item& item) {
        return item.bonds.sequence.empty() ? std::vector<std::string>() : std::vector{item.bonds.sequence};
    };
    for (const run::Unit& tie : run::units_of(suite, wanted, bindings)) {
        const auto is_chosen = [&](std::size_t item) { return !suite.items[item].chosen_for.empty(); };
        if (std::ranges::none_of(tie.items, is_chosen)) continue;
        for (const std::size_t item : tie.items) {
            if (!is_chosen(item))
                suite.items[item].chosen_for = "it has a declared order with a test that is affected";
        }
    }
}

void add_named_files(const std::vector<std::string>& paths, const std::filesystem::path& root, Units& units) {
    for (const std::filesystem::path path : paths) {
        std::vector<std::filesystem::path> files = {path};
        for (const std::string& below : files_below(path)) files.push_back(path / below);
        for (const std::filesystem::path& file : files)
            units.add({file.lexically_relative(root).generic_string(), hash_of_file(file, root), wide});
    }
}

Mapper::Tell teller_of(const run::Suite& suite, const run::Order& order) {
    const std::string variant = suite.variant.empty() ? "" : " (" + suite.variant + ")";
    return [&order, name = std::string(file_name(suite.path)) + variant](std::string_view text) {
        order.warning(fmt::format("{}: {}", name, text));
    };
}

/// `clause_of` gives an empty text for a test of which nothing is to be said.
void log_by_clause(run::Journal& journal, std::string_view topic, const run::Suite& suite,
                   const auto& clause_of) {
    std::map<std::string, std::string> ids;
    for (std::size_t i = 0; i < suite.items.size(); ++i) {
        if (const std::string clause = clause_of(i); !clause.empty())
            ids[clause] += '\n' + suite.items[i].test.id;
    }
    for (const auto& [clause, lines] : ids)
        journal.log(0, topic, fmt::format("{}\n{}{}", printable(clause), printable(suite.path), lines),
                    now());
}

/// Where most tests reach a change, a host of their own would only delay those that have failed.
void rank_by_changes(run::Suite& suite, const Map& map) {
    constexpr double among_few = 0.4;
    constexpr double among_many = 0.2;
    static_assert(among_few >= run::risk::likely && among_many < run::risk::likely);
    std::vector<run::Item*> reaching;
    for (run::Item& item : suite.items) {
        const Entry* entry = item.is_to_run() ? entry_of(item, map) : nullptr;
        if (entry != nullptr && !entry->changes.empty()) reaching.push_back(&item);
    }
    const bool are_few =
        2 * std::ssize(reaching) <= std::ranges::count_if(suite.items, &run::Item::is_to_run);
    for (run::Item* item : reaching) item->risk = std::max(item->risk, are_few ? among_few : among_many);
}

bool may_have_map(const std::filesystem::path& state) {
    std::error_code ignored;
    return std::filesystem::exists(cache_folder(state), ignored);
}

/// Empty if there is none.
std::string reason_to_run(const run::Item& item, const Entry* entry, bool failed,
                          const std::vector<std::string>& always) {
    if (!item.withheld.empty()) return "";
    if (failed && item.failed_lately) return "it failed in its last run";
    if (entry == nullptr) return "it is new, or not in the map";
    if (!entry->owed.empty()) return entry->owed;
    const auto is_in_name = [&](const std::string& part) { return contains(item.test.full_name, part); };
    return std::ranges::any_of(always, is_in_name) ? "testtape.toml has it always run" : "";
}

}  // namespace

void Affected::add(run::Suite& suite, std::shared_ptr<const Code> code, const History& history) {
    Subject& subject = subjects_.emplace_back(&suite, std::move(code));
    if (suite.items.empty()) return;
    if (!request_->choice.affected) {
        const bool ranks = request_->options.failures_first || request_->options.budget != Ticks::zero();
        if (ranks && may_have_map(request_->state) && bring_up_to_date(subject).empty())
            rank_by_changes(suite, subject.map);
        return;
    }
    const std::string lack = bring_up_to_date(subject);
    subject.obstacle = !subject.is_described ? lack : subject.code->obstacle;
    if (subject.obstacle.empty() && !subject.code->repeats_itself) subject.obstacle = suite.one_leg_only;
    const auto asked = static_cast<std::size_t>(std::ranges::count_if(suite.items, &run::Item::is_to_run));
    choose(subject, lack, history.failed_last(suite));
    rank_by_changes(suite, subject.map);
    if (asked > 0) tell_choice(subject, lack, asked);
}

std::string Affected::bring_up_to_date(Subject& subject) try {
    if (!subject.code) return fmt::format("tests of {} cannot be mapped", subject.suite->framework);
    const Code& code = *subject.code;
    Map& map = subject.map = {.suite = fmt::format("{} on {}", code.name, subject.suite->framework),
                              .made = now(),
                              .shards = request_->shard.value_or(run::Shard()).of,
                              .units = code.describe()};
    add_named_files(request_->unseen.files, code.root, map.units);
    subject.is_described = true;
    if (!shelf_) shelf_.emplace(request_->readers, request_->state, request_->history);
    for (const Map& earlier : shelf_->maps_of(map.suite)) {
        for (UnitId id = 0; id < earlier.units.size(); ++id) {
            if ((earlier.units[id].traits & read_file) != 0)
                add_again(earlier.units[id], code.root, map.units);
        }
        map.carry_over(earlier);
        map.made = std::max(map.made, earlier.made + Ticks(1));  // Another machine has another clock.
    }
    return "";
} catch (const Interrupted&) {
    throw;
} catch (const Error& error) {
    return error.what();
}

void Affected::choose(Subject& subject, const std::string& lack, const std::vector<bool>& failed) {
    run::Suite& suite = *subject.suite;
    std::vector<std::size_t> wanted;
    for (std::size_t i = 0; i < suite.items.size(); ++i) {
        run::Item& item = suite.items[i];
        if (!is_wanted(item)) continue;
        wanted.push_back(i);
        const Entry* entry = entry_of(item, subject.map);
        item.chosen_for =
            lack.empty() ? reason_to_run(item, entry, failed[i], request_->unseen.always) : lack;
        // A host's log is known by its tests.
        if (!order_->native && subject.obstacle.empty() && !subject.code->repeats_itself)
            item.twin = subject.code->keys_of(item).front();
    }
    choose_ties(suite, wanted);
    for (const std::size_t i : wanted) {
        run::Item& item = suite.items[i];
        if (!item.chosen_for.empty()) continue;
        item.left_out = "no change since it last ran affects it";
        item.shard = 0;
        has_left_out_ = true;
    }
}

void Affected::tell_choice(const Subject& subject, const std::string& lack, std::size_t asked) const {
    const auto& items = subject.suite->items;
    const Mapper::Tell tell = teller_of(*subject.suite, *order_);
    std::map<std::string_view, std::size_t> reasons;
    for (const run::Item& item : items) reasons[item.chosen_for] += item.is_to_run() ? 1U : 0U;
    const auto chosen = static_cast<std::size_t>(std::ranges::count_if(items, &run::Item::is_to_run));
    const bool maps = order_->traces && subject.obstacle.empty();
    if (!lack.empty()) {
        tell(fmt::format("{}, so all {} run{}", lack, counted(asked, "test"),
                         maps ? ". Mapping runs each test twice, with all its side effects" : ""));
    } else if (chosen == 0) {
        tell(fmt::format("no change affects any of its {}", counted(asked, "test")));
    } else if (order_->will_run) {
        const auto [reason, count] =
            *std::ranges::max_element(reasons, {}, [](const auto& each) { return each.second; });
        tell(fmt::format("{} of {} to run. For {}, {}", grouped(chosen), counted(asked, "test"),
                         count == chosen ? "each" : grouped(count) + " of them", reason));
    }
    if (order_->traces && !maps && chosen > 0 && subject.obstacle != lack)
        tell(fmt::format("they are not mapped, and so will run again, since {}", subject.obstacle));
}

std::vector<const run::Driver*> Affected::watching(std::vector<const run::Driver*> drivers) {
    const bool chooses = request_->choice.affected;
    for (std::size_t i = 0; i < drivers.size(); ++i) {
        Subject& subject = subjects_[i];
        if (!subject.code || (chooses ? !subject.is_described : !may_have_map(request_->state))) continue;
        const Mapper::Tell tell = teller_of(*subject.suite, *order_);
        try {
            drivers[i] = &subject.mapper.emplace(*drivers[i], *subject.suite, *subject.code, subject.map,
                                                 chooses && subject.obstacle.empty(), tell);
        } catch (const Error& error) {
            tell(fmt::format("its tests are not mapped: {}", error.what()));
        }
    }
    return drivers;
}

void Affected::begin(run::Journal& journal) const {
    if (request_->choice.affected) journal.state(0, maps_fact, "true");
    if (has_left_out_) journal.state(0, run::fact::request, std::string(request_word));
    for (const Subject& subject : subjects_) {
        const auto& items = subject.suite->items;
        log_by_clause(journal, topic::chosen, *subject.suite,
                      [&](std::size_t i) { return items[i].left_out.empty() ? items[i].chosen_for : ""; });
    }
}

void Affected::conclude(run::Journal& journal) {
    for (Subject& subject : subjects_) {
        if (!subject.mapper) continue;
        const std::set<std::size_t>& troubled = subject.mapper->troubled();
        if (request_->choice.affected) {
            subject.mapper->finish();
            journal.keep(0, subject.map.payload());
        } else if (troubled.empty() || is_interrupted() || !bring_up_to_date(subject).empty()) {
            continue;
        }
        log_by_clause(journal, topic::changed, *subject.suite, [&](std::size_t i) {
            const Entry* entry =
                troubled.contains(i) ? entry_of(subject.suite->items[i], subject.map) : nullptr;
            return entry != nullptr ? fmt::to_string(fmt::join(entry->changes, "; ")) : "";
        });
    }
}

}  // namespace testtape::impact
