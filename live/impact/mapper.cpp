#include "live/impact/mapper.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <fstream>
#include <map>
#include <optional>
#include <thread>
#include <tuple>
#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/log.hpp"
#include "engine/support/slices.hpp"
#include "live/impact/files.hpp"
#include "live/os/file_writing.hpp"

namespace testtape::impact {
namespace {

std::filesystem::path beside(std::filesystem::path log, const char* extension) {
    return log.replace_extension(extension);
}

void join(Reach& to, const Reach& more) {
    if (std::ranges::includes(to, more)) return;
    to.insert(to.end(), more.begin(), more.end());
    tidy(to);
}

/// The file has room for far more probes than most builds have.
std::string counts_beside(const std::filesystem::path& log, std::size_t probes) {
    std::string bytes(probes * 4, '\0');
    std::ifstream(beside(log, ".counts"), std::ios::binary).read(bytes.data(), std::ssize(bytes));
    return bytes;
}

}  // namespace

/// The two passes of one host. The scheduler hears only of the first.
class Mapper::Host {
public:
    Host(const Mapper& mapper, run::Assignment work, const run::Report& report)
        : mapper_(&mapper), map_(mapper.map_), work_(std::move(work)), report_(&report) {}

    run::Ended run(const std::stop_token& stop) {
        const std::stop_callback pass_on(stop, [&] { stop_.request_stop(); });
        std::vector<run::Leg> legs(work_.legs.begin(), work_.legs.end());
        std::size_t served = 0;
        run::Assignment work = work_;
        if (mapper_->traces_) work.native = false;  // One test at a time.
        if (mapper_->traces_ && !mapper_->code_->repeats_itself) {
            if (legs.empty()) legs.emplace_back(work.items.begin(), work.items.end());
            const std::vector<run::Leg> first = legs;
            legs.insert(legs.end(), first.begin(), first.end());
            work.legs = legs;
            work.goes_on = [&] { return ++served != legs.size() / 2 || end_first_pass(); };
        }
        std::shared_lock probed(mapper_->with_probes_);
        run::Ended ended =
            mapper_->inner_->run(work, [&](auto news) { hear(std::move(news)); }, stop_.get_token());
        probed.unlock();
        limit_ = {};
        if (!stop.stop_requested() && traces_) check_without_probes(stop);
        const bool is_whole = ended.how == run::Ended::How::completed;
        for (const run::Resulted& failure : held_) {
            count(failure);
            // Otherwise the test is left over, and its next host settles it.
            if ((is_whole || traces_) && !stop.stop_requested()) (*report_)(failure);
        }
        const std::lock_guard lock(mapper_->mutex_);
        if (is_whole && traces_) learn();
        note_troubles();
        if (is_whole || second_pass_ == npos || stop.stop_requested()) return ended;
        warn("they did not come to an end when they ran a second time" +
             (ended.reason.empty() ? "" : ": " + ended.reason));
        return {};
    }

private:
    void hear(std::variant<run::Found, run::Began, run::Resulted, run::Said> news) {
        if (second_pass_ != npos) return;
        if (const auto* said = std::get_if<run::Said>(&news)) has_fault_ |= said->fails_run;
        auto* resulted = std::get_if<run::Resulted>(&news);
        const bool is_result = resulted != nullptr && resulted->item;
        if (is_result && mapper_->is_inspected_ && resulted->result.outcome == Outcome::failed) {
            outcomes_.try_emplace(*resulted->item, Outcome::passed);
            held_.push_back(std::move(*resulted));
        } else {
            if (is_result) count(*resulted);
            // To the scheduler they are still running, and must not seem overdue.
            for (const run::Resulted& failure : held_) (*report_)(run::Began{*failure.item});
            (*report_)(std::move(news));
        }
        if (is_result && mapper_->traces_ && mapper_->code_->repeats_itself && log_.empty() &&
            outcomes_.size() == work_.items.size())
            end_first_pass();
    }

    void note_troubles() const {
        for (const std::size_t item : work_.items) {
            if (!outcomes_.contains(item)) mapper_->troubled_.insert(item);
        }
        for (const auto& [item, outcome] : outcomes_) {
            if (outcome == Outcome::failed || has_fault_) mapper_->troubled_.insert(item);
        }
    }

    /// A test has the worst outcome of its rows, and counts as skipped only if they all were.
    void count(const run::Resulted& row) {
        const auto rank = [](Outcome each) {
            return std::tuple(each == Outcome::failed, each == Outcome::not_run, each == Outcome::passed);
        };
        Outcome& outcome = outcomes_.try_emplace(*row.item, row.result.outcome).first->second;
        outcome = std::ranges::max(outcome, row.result.outcome, {}, rank);
    }

    /// Passes on the failures of the tests that have not looked at compiled code.
    void release_failures() {
        std::erase_if(held_, [&](const run::Resulted& failure) {
            const auto looks = [&](UnitId unit) { return (map_->units[unit].traits & inspects) != 0; };
            if (std::ranges::any_of(traced(*failure.item).value_or(Reach()), looks)) return false;
            count(failure);
            (*report_)(failure);
            return true;
        });
    }

    /// The others get the results that they have in the code as it was built.
    void check_without_probes(const std::stop_token& stop) {
        if (held_.empty()) return;
        std::set<std::size_t> distinct;
        for (const run::Resulted& failure : held_) distinct.insert(*failure.item);
        const std::vector<std::size_t> items(distinct.begin(), distinct.end());
        std::map<std::pair<std::size_t, std::string>, Result> worst;  // Rows may share a name.
        const auto take = [&](auto news) {
            const auto* row = std::get_if<run::Resulted>(&news);
            if (row == nullptr || !row->item) return;
            const auto [known, is_new] = worst.try_emplace({*row->item, row->row}, row->result);
            if (row->result.outcome == Outcome::failed) known->second = row->result;
        };
        const std::lock_guard alone(mapper_->with_probes_);
        mapper_->code_->set_probes(false);
        static_cast<void>(mapper_->inner_->run({.items = items, .repeat = true}, take, stop));
        mapper_->code_->set_probes(true);
        for (run::Resulted& held : held_) {
            const auto again = worst.find({*held.item, held.row});
            if (again != worst.end()) held.result = again->second;
        }
    }

    /// Returns whether there is to be a second.
    bool end_first_pass() {
        const std::lock_guard lock(mapper_->mutex_);
        bool again = false;
        try {
            find_log();
            traces_ = log_.empty() ? Traces() : mapper_->traces_of(log_, npos);
            release_failures();
            again = std::ranges::any_of(outcomes_,
                                        [&](const auto& each) { return has_news(each.first, each.second); });
            if (again) second_pass_ = std::filesystem::file_size(log_);
        } catch (const std::exception& error) {
            warn(error.what());
            traces_.reset();
        }
        if (mapper_->code_->repeats_itself && !log_.empty())
            write_atomically(beside(log_, ".again"), again ? "1" : "");
        if (again || !held_.empty()) (*report_)(run::Said{.ends_tests = true});
        if (!again) return false;
        mapper_->tell_(
            fmt::format("running {} a second time, for the map", counted(outcomes_.size(), "test")));
        const auto limit = std::chrono::minutes(1) + 3 * (std::chrono::steady_clock::now() - began_);
        limit_ = std::jthread([this, limit](const std::stop_token& over) {
            std::mutex mutex;
            std::unique_lock waiting(mutex);
            if (!std::condition_variable_any().wait_for(waiting, over, limit,
                                                        [&] { return over.stop_requested(); }))
                stop_.request_stop();
        });
        return true;
    }

    /// Tests of one key are never in two hosts at once.
    void find_log() {
        std::vector<std::string> keys;
        for (const std::size_t item : work_.items)
            std::ranges::move(mapper_->code_->keys_of(mapper_->suite_->items[item]),
                              std::back_inserter(keys));
        std::ranges::sort(keys);
        for (const std::filesystem::path& log : mapper_->unclaimed_logs()) {
            if (!has_test_of(contents_if_any(log), keys)) continue;
            mapper_->claimed_.insert(log);  // An older one is of a host that ended early.
            log_ = log;
        }
    }

    /// Nothing if the log does not show the test.
    [[nodiscard]] std::optional<Reach> traced(std::size_t item) const {
        for (const std::string& key : mapper_->code_->keys_of(mapper_->suite_->items[item])) {
            if (const auto found = traces_->tests.find(key); found != traces_->tests.end())
                return found->second;
        }
        return std::nullopt;
    }

    [[nodiscard]] std::uint64_t key_of(std::size_t item) const {
        return hash_of(mapper_->suite_->items[item].test.full_name);
    }

    /// Whether the test may have come to depend on one-time work that the map does not know of.
    [[nodiscard]] bool has_news(std::size_t item, Outcome outcome) const {
        const auto reach = traced(item);
        const auto entry = map_->entries.find(key_of(item));
        if (!reach || outcome == Outcome::failed) return false;
        if (entry == map_->entries.end()) return true;
        const std::vector<std::string>& changes = entry->second.changes;
        return std::ranges::any_of(*reach, [&](UnitId id) {
            const Unit& unit = map_->units[id];
            const bool may_be_changed =
                changes.size() == Entry::most_changes || std::ranges::count(changes, unit.name) > 0;
            if ((unit.traits & remembers) != 0 && may_be_changed) return true;
            return !std::ranges::binary_search(map_->reaches[entry->second.reach], id) &&
                   !std::ranges::binary_search(map_->shared, id) &&
                   !std::ranges::binary_search(traces_->shared, id);
        });
    }

    void learn() {
        try {
            if (!log_.empty()) traces_ = mapper_->traces_of(log_, second_pass_);
        } catch (const Error& error) {
            return warn(error.what());
        }
        join(mapper_->shared_, traces_->shared);
        std::map<Reach, std::size_t> places;
        for (const auto& [item, outcome] : outcomes_) {
            std::optional<Reach> reach = traced(item);
            if (!reach && (outcome == Outcome::skipped || outcome == Outcome::other))
                reach = reach_of_skipped(item);
            const auto old = map_->entries.find(key_of(item));
            const bool is_known = old != map_->entries.end();
            // Nothing has looked for one-time work in what a failed test has newly reached.
            if (!reach || outcome == Outcome::not_run || (outcome == Outcome::failed && second_pass_ == npos))
                continue;
            if (second_pass_ != npos) mapper_->repeated_.insert(key_of(item));
            if (is_known && (second_pass_ == npos || outcome == Outcome::failed))
                join(*reach, map_->reaches[old->second.reach]);
            const auto [place, is_new] = places.try_emplace(*reach, map_->reaches.size());
            if (is_new) map_->reaches.push_back(std::move(*reach));
            Entry& entry = map_->entries[key_of(item)];
            entry.reach = place->second;
            entry.time = map_->made;
            entry.owed.clear();
        }
    }

    /// A test that never began depends on its own attributes, its class's, and whatever may have skipped it.
    [[nodiscard]] std::optional<Reach> reach_of_skipped(std::size_t item) {
        if (by_last_name_.empty()) {
            for (UnitId id = 0; id < map_->units.size(); ++id) {
                const std::string_view name = before(map_->units[id].name, "(");
                if ((map_->units[id].traits & (test_method | shape)) != 0)
                    by_last_name_[std::string(name.substr(name.find_last_of(" .") + 1))].push_back(id);
            }
        }
        const Test& test = mapper_->suite_->items[item].test;
        Reach reach = by_last_name_[std::string(before(test.method_name, "<"))];
        if (reach.empty()) return std::nullopt;
        join(reach, by_last_name_[test.class_name.substr(test.class_name.rfind('.') + 1)]);
        join(reach, traces_->between);
        return reach;
    }

    void warn(std::string_view why) const {
        mapper_->tell_(fmt::format("{} not mapped, and will run again: {}",
                                   counted(work_.items.size(), "test is", "tests are"), why));
    }

    const Mapper* mapper_;
    Map* map_;
    run::Assignment work_;
    const run::Report* report_;
    std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
    std::map<std::size_t, Outcome> outcomes_;
    std::vector<run::Resulted> held_;  ///< Failures that may be due to the probes.
    bool has_fault_ = false;
    std::filesystem::path log_;
    std::size_t second_pass_ = npos;
    std::optional<Traces> traces_;
    TextMap<Reach> by_last_name_;
    std::stop_source stop_;
    std::jthread limit_;  ///< The scheduler's limits end with the first pass.
};

Mapper::Mapper(const run::Driver& inner, const run::Suite& suite, const Code& code, Map& map, bool traces,
               Tell tell)
    : inner_(&inner), suite_(&suite), code_(&code), map_(&map), traces_(traces), tell_(std::move(tell)) {
    for (UnitId id = 0; traces && id < map.units.size(); ++id)
        is_inspected_ |= (map.units[id].traits & inspects) != 0;
    for (const std::filesystem::path& log : unclaimed_logs()) {
        claimed_.insert(log);
        const Traces listed = traces_of(log, npos);
        listing_.insert(listing_.end(), listed.before.begin(), listed.before.end());
        for (const UnitId unit : listed.shared) listing_.push_back({unit});
    }
}

run::Ended Mapper::run(const run::Assignment& work, const run::Report& report,
                       const std::stop_token& stop) const {
    return Host(*this, work, report).run(stop);
}

void Mapper::finish() {
    // Those without tests are of processes that tests have started.
    for (const std::filesystem::path& log : unclaimed_logs()) try {
            const Traces child = traces_of(log, npos);
            Reach reach = child.shared;
            for (const Hit& hit : child.before) reach.push_back(hit.unit);
            tidy(reach);
            if (child.tests.empty()) join(shared_, reach);
        } catch (const Error& error) {
            verbose("{}: {}", log.string(), error.what());
        }
    if (repeated_.size() == map_->entries.size()) map_->shared.clear();
    join(map_->shared, shared_);
    std::set<std::uint64_t> failed;
    for (const std::size_t item : troubled_) failed.insert(hash_of(suite_->items[item].test.full_name));
    for (auto& [key, entry] : map_->entries) {
        if (failed.contains(key) && entry.owed.empty()) {
            entry.owed = "it did not pass in its last run";
            entry.time = map_->made;
        }
        if (entry.owed.empty()) entry.changes.clear();
    }
}

Traces Mapper::traces_of(const std::filesystem::path& log, std::size_t second_pass) const {
    const FileUnits file_units = [&](std::string_view path) {
        return unit_of_file(std::filesystem::path(path).lexically_normal(), code_->root, began_, map_->units);
    };
    const std::string records = contents_of(log);
    return traces_in({records, counts_beside(log, probes_in(records)), second_pass}, map_->units, file_units,
                     listing_);
}

std::vector<std::filesystem::path> Mapper::unclaimed_logs() const {
    std::vector<std::filesystem::path> logs;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(traces_ ? code_->logs : "", ignored)) {
        if (entry.path().extension() == ".log" && !claimed_.contains(entry.path()))
            logs.push_back(entry.path());
    }
    std::ranges::sort(logs);
    return logs;
}

}  // namespace testtape::impact
