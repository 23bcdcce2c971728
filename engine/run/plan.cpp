#include "engine/run/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/run/priority.hpp"
#include "engine/run/units.hpp"
#include "engine/support/text.hpp"
#include "engine/support/time.hpp"

namespace testtape::run {
namespace {

using Items = std::vector<std::size_t>;

bool is_most(std::size_t part, std::size_t all) { return part * 10 >= all * 9; }

Ticks time_to_run(const Suite& suite) {
    const std::vector<Ticks> times = expected_times(suite);
    Ticks sum{};
    for (std::size_t i = 0; i < times.size(); ++i) sum += suite.items[i].is_to_run() ? times[i] : Ticks();
    return sum;
}

std::vector<Ticks> weights_of(const std::vector<Unit>& units) {
    std::vector<Ticks> weights;
    weights.reserve(units.size());
    for (const Unit& unit : units) weights.push_back(unit.expected);
    return weights;
}

Ticks longest_heap(std::span<const Ticks> weights, std::size_t heaps) {
    std::vector<Ticks> sums(heaps);
    const auto heap_of = deal(weights, heaps);
    for (std::size_t i = 0; i < weights.size(); ++i) sums[heap_of[i]] += weights[i];
    return std::ranges::max(sums);
}

class SuitePlanner {
public:
    /// `fair` is what each job would have to do if all the work could be spread evenly.
    SuitePlanner(const Suite& suite, std::size_t index, const Options& options, Ticks fair, Plan& plan)
        : suite_(&suite),
          index_(index),
          options_(&options),
          fair_(fair),
          smart_(options.strategy == Strategy::smart),
          plan_(&plan),
          reasons_(&plan.reasons.emplace_back()) {}

    void plan() {
        if (suite_->unlisted && options_->strategy == Strategy::native) {
            plan_->batches.push_back({.suite = index_, .alone = true, .in_turn = true, .native = true});
            return;
        }
        std::map<std::string_view, Items> lanes;
        std::size_t timed = 0;
        std::size_t all = 0;
        for (std::size_t i = 0; i < suite_->items.size(); ++i) {
            const Item& item = suite_->items[i];
            if (!item.is_to_run()) continue;
            lanes[item.lane].push_back(i);
            timed += item.expected ? 1U : 0U;
            ++all;
        }
        if (const auto off = std::ranges::count_if(suite_->items, &Item::put_off); off > 0)
            reasons_->push_back(
                fmt::format("the budget has no time for {}", counted(static_cast<std::size_t>(off), "test")));
        if (all == 0) return;
        has_history_ = is_most(timed, all);
        if (options_->strategy == Strategy::native) return plan_natively(lanes);
        if (options_->strategy == Strategy::assembly) {
            reasons_->emplace_back("its tests run one after another");
        } else if (!has_history_) {
            reasons_->push_back(fmt::format("history has times for {} of {}, so the others count alike",
                                            grouped(timed), counted(all, "test")));
        }
        for (const auto& [lane, items] : lanes) plan_lane(lane, items);
    }

private:
    [[nodiscard]] bool any_in(const Unit& unit, const auto& holds) const {
        return std::ranges::any_of(unit.items, [&](std::size_t i) { return holds(suite_->items[i]); });
    }

    void plan_natively(const std::map<std::string_view, Items>& lanes) {
        const auto add_native = [&](const std::vector<Unit>& units, std::string reason) -> Batch& {
            add(units, true, std::move(reason));
            Batch& batch = plan_->batches.back();
            // A framework knows nothing of groups, and might run two tests of one side by side.
            batch.native = batch.locks.empty() && suite_->legs.empty();
            batch.in_turn = true;
            return batch;
        };
        for (const auto& [lane, items] : lanes) {
            std::vector<Unit> units = units_of(*suite_, items, inseparable);
            const bool hurries = options_->failures_first && suite_->legs.empty() && !suite_->has_reports &&
                                 !std::ranges::all_of(units, is_likely());
            if (options_->failures_first && suite_->has_reports)
                reasons_->emplace_back("no test goes first, since its reports need all in one host");
            if (const std::vector<Unit> first = take_if(units, hurries, is_likely()); !first.empty()) {
                Batch& batch = add_native(first, reason_to_hurry(first));
                batch.urgent = batch.repeat = true;
                batch.spread = options_->continue_on_failure;
            }
            reasons_->emplace_back(add_native(units, reason_for(lane)).native
                                       ? "its tests run as under the framework's own command"
                                   : suite_->legs.empty()
                                       ? "its tests run one after another, since some are in a group"
                                       : "its tests run one after another, in the order that was asked for");
        }
    }

    [[nodiscard]] std::function<bool(const Unit&)> is_likely() const {
        return [this](const Unit& unit) { return any_in(unit, is_likely_to_fail); };
    }

    [[nodiscard]] std::string reason_to_hurry(const std::vector<Unit>& units) const {
        const auto failed = [&](const Unit& unit) { return any_in(unit, std::mem_fn(&Item::failed_lately)); };
        return std::ranges::all_of(units, failed) ? "they failed lately, and so come first"
                                                  : "they are the likeliest to fail, and so come first";
    }

    static std::string reason_for(std::string_view lane) {
        return lane.empty() ? "" : fmt::format("{} tests cannot share a host with others", lane);
    }

    void plan_lane(std::string_view lane, const Items& items) {
        const std::set<std::string_view> split =
            smart_ ? fixtures_to_split(items) : std::set<std::string_view>();
        std::vector<Unit> units = units_of(*suite_, items, [&](const Item& item) {
            auto words = firm_bindings(item, smart_);
            if (smart_ && !split.contains(item.fixture)) words.push_back("fixture " + item.fixture);
            return words;
        });
        const std::string reason = reason_for(lane);
        if (options_->strategy == Strategy::assembly) return add(units, true, reason);
        tell_ties(items);

        const auto is_alone = [&](const Unit& u) {
            return any_in(u, [](const Item& i) { return i.bonds.alone; });
        };
        std::vector<Unit> alone = take_if(units, smart_, is_alone);
        const std::vector<Unit> urgent =
            take_if(units, smart_ && pays_to_hurry(units, is_likely()), is_likely());
        const std::size_t hosts = hosts_for(units);
        if (hosts <= 1 && !alone.empty()) {
            alone.insert(alone.end(), units.begin(), units.end());
            units.clear();
        }
        add(urgent, false, reason_to_hurry(urgent));
        if (!urgent.empty()) plan_->batches.back().urgent = true;
        std::vector<std::vector<Unit>> heaps(hosts);
        const auto heap_of = deal(weights_of(units), hosts);
        for (std::size_t i = 0; i < units.size(); ++i) heaps[heap_of[i]].push_back(std::move(units[i]));
        for (const auto& heap : heaps) add(heap, false, reason);
        add(alone, true, "it has tests that are marked not to run in parallel");
    }

    static std::vector<Unit> take_if(std::vector<Unit>& units, bool at_all, const auto& holds) {
        if (!at_all) return {};
        const auto taken = std::ranges::stable_partition(units, std::not_fn(holds));
        std::vector<Unit> apart(std::make_move_iterator(taken.begin()), std::make_move_iterator(taken.end()));
        units.erase(taken.begin(), taken.end());
        return apart;
    }

    /// A host picks the order of its own tests, so only one of their own brings their results early.
    [[nodiscard]] bool pays_to_hurry(const std::vector<Unit>& units, const auto& failed) const {
        Ticks own{};
        Ticks others{};
        for (const Unit& unit : units) (failed(unit) ? own : others) += unit.expected;
        return has_history_ && own <= fair_ && std::min(others, fair_) > 4 * suite_->start_up;
    }

    std::set<std::string_view> fixtures_to_split(const Items& items) {
        struct Fixture {
            Ticks sum{};
            Ticks longest{};
            bool timed = true;
            bool safe = true;
        };
        std::map<std::string_view, Fixture> fixtures;
        for (const std::size_t i : items) {
            const Item& item = suite_->items[i];
            Fixture& fixture = fixtures[item.fixture];
            fixture.sum += item.expected.value_or(Ticks());
            fixture.longest = std::max(fixture.longest, item.expected.value_or(Ticks()));
            fixture.timed &= item.expected.has_value();
            fixture.safe &= item.bonds.splittable && !item.bonds.alone && item.bonds.tie.empty();
        }
        std::set<std::string_view> split;
        for (const auto& [name, fixture] : fixtures) {
            if (!fixture.timed || fixture.sum - std::max(fair_, fixture.longest) <= suite_->start_up)
                continue;
            if (fixture.safe) split.insert(name);
            reasons_->push_back(fmt::format(
                "{} takes {:.1f} s, {}", name, to_seconds(fixture.sum),
                fixture.safe ? "and is split"
                             : "and stays whole, since nothing shows that its tests are independent"));
        }
        return split;
    }

    void tell_ties(const Items& items) {
        std::map<std::string, std::size_t> counts;
        for (const std::size_t i : items) {
            const Item& item = suite_->items[i];
            if (smart_ && !item.bonds.tie.empty()) ++counts[item.bonds.tie];
            for (const std::string& resource : item.resources) ++counts["the group " + resource];
        }
        for (const auto& [tie, count] : counts)
            reasons_->push_back(fmt::format("{} keeps {} in one host", tie, counted(count, "test")));
    }

    /// Each host costs its start, which the cores share.
    std::size_t hosts_for(const std::vector<Unit>& units) {
        const std::vector<Ticks> weights = weights_of(units);
        if (weights.empty()) return 0;
        const Ticks sum = longest_heap(weights, 1);
        const auto share = static_cast<std::size_t>((sum + fair_ - Ticks(1)) / fair_);
        const std::size_t most = std::clamp<std::size_t>(share, 1, std::min(options_->jobs, units.size()));
        if (!smart_ || !has_history_) return most;
        std::size_t best = 1;
        Ticks least = Ticks::max();
        for (std::size_t hosts = 1; hosts <= most; ++hosts) {
            const Ticks cost = longest_heap(weights, hosts) + suite_->start_up *
                                                                  static_cast<std::int64_t>(hosts) /
                                                                  static_cast<std::int64_t>(options_->cores);
            if (cost < least) std::tie(best, least) = std::pair(hosts, cost);
        }
        if (best < most) {
            reasons_->push_back(
                fmt::format("{} of {} possible: another would save less than its start of {:.1f} s costs",
                            counted(best, "host"), most, to_seconds(suite_->start_up)));
        }
        return best;
    }

    void add(const std::vector<Unit>& units, bool alone, std::string reason) {
        if (units.empty()) return;
        Batch& batch =
            plan_->batches.emplace_back(Batch{.suite = index_, .alone = alone, .reason = std::move(reason)});
        for (const Unit& unit : units) {
            batch.items.insert(batch.items.end(), unit.items.begin(), unit.items.end());
            batch.expected += unit.expected;
        }
        std::ranges::sort(batch.items);
        for (const std::size_t i : batch.items) {
            const Item& item = suite_->items[i];
            batch.urgent |= smart_ && item.failed_lately;
            for (const std::string& resource : item.resources) batch.locks.insert("group " + resource);
            // Another lane may have tests of the same tie.
            if (smart_ && !item.bonds.tie.empty())
                batch.locks.insert(fmt::format("{} {}", index_, item.bonds.tie));
        }
    }

    const Suite* suite_;
    std::size_t index_;
    const Options* options_;
    Ticks fair_;
    bool smart_;
    bool has_history_ = false;
    Plan* plan_;
    std::vector<std::string>* reasons_;
};

void mark_spread(std::span<const Suite> suites, const Options& options, Plan& plan) {
    std::map<std::pair<std::size_t, std::string_view>, std::size_t> in_lane;
    std::map<std::string_view, std::set<std::size_t>> in_queue;
    const auto lane_of = [&](const Batch& batch) {
        return std::pair(batch.suite, std::string_view(suites[batch.suite].items[batch.items.front()].lane));
    };
    for (const Batch& batch : plan.batches) {
        ++in_lane[lane_of(batch)];
        if (!suites[batch.suite].queue.empty()) in_queue[suites[batch.suite].queue].insert(batch.suite);
    }
    for (Batch& batch : plan.batches) {
        batch.spread = in_lane[lane_of(batch)] > 1 ||
                       (options.jobs > 1 && in_queue[suites[batch.suite].queue].size() > 1);
    }
}

Plan plan_suites(std::span<const Suite> suites, const Options& options) {
    Ticks all{};
    for (const Suite& suite : suites) all += time_to_run(suite);
    const Ticks fair = all / static_cast<std::int64_t>(options.jobs) + Ticks(1);
    Plan plan;
    for (std::size_t i = 0; i < suites.size(); ++i) SuitePlanner(suites[i], i, options, fair, plan).plan();
    return plan;
}

}  // namespace

Plan make_plan(std::span<const Suite> suites, const Options& options) {
    Plan plan = plan_suites(suites, options);
    plan.own_order = plan_suites(suites, {.strategy = Strategy::native}).batches;
    if (options.strategy == Strategy::native) {
        std::ranges::stable_partition(plan.batches, &Batch::urgent);
        return plan;
    }
    mark_spread(suites, options, plan);
    // One that must run alone would keep the other jobs idle at the start.
    std::ranges::stable_sort(plan.batches, std::greater(), [&](const Batch& batch) {
        return std::tuple(batch.urgent, !batch.alone || options.strategy == Strategy::assembly,
                          batch.expected);
    });
    return plan;
}

std::optional<Ticks> expected_time(const Plan& plan, std::span<const Suite> suites, const Options& options) {
    std::size_t all = 0;
    std::size_t timed = 0;
    Ticks alone{};
    std::vector<Ticks> side_by_side;
    for (const Batch& batch : plan.batches) {
        const Suite& suite = suites[batch.suite];
        all += batch.items.size();
        for (const std::size_t item : batch.items) timed += suite.items[item].expected ? 1U : 0U;
        (batch.alone ? alone : side_by_side.emplace_back()) += suite.start_up + batch.expected;
    }
    if (!is_most(timed, all)) return std::nullopt;
    return alone + longest_heap(side_by_side, options.jobs);
}

}  // namespace testtape::run
