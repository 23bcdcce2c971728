#include "engine/run/standings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/support/text.hpp"

namespace testtape::run {

Standings::Standings(std::size_t items, std::vector<Batch> own_order, std::size_t retries)
    : items_(items), own_order_(std::move(own_order)), retries_(retries) {}

void Standings::add_item() {
    own_order_.front().items.push_back(items_.size());
    items_.emplace_back();
}

std::optional<Outcome> Standings::set_outcome(std::size_t item, Outcome outcome) {
    return std::exchange(items_[item].outcome, outcome);
}

void Standings::set_apart(std::size_t item, bool for_good) {
    items_[item].apart = true;
    if (for_good) items_[item].stage = Stage::closed;
}

bool Standings::is_last_chance(std::size_t item, const Batch& batch) const {
    const Standing& standing = items_[item];
    if (standing.stage == Stage::closed) return true;
    if (batch.spread) return false;
    const bool has_failed = standing.stage == Stage::retrying || standing.stage == Stage::probation;
    return (has_failed ? standing.tries + 1 : 0) >= retries_;
}

bool Standings::settle(std::size_t item, const Batch& batch) {
    Standing& standing = items_[item];
    const auto enter = [&](Stage stage) {
        standing.tries = std::exchange(standing.stage, stage) == stage ? standing.tries + 1 : 0;
        return stage == Stage::retrying;
    };
    if (standing.outcome != Outcome::failed) {
        standing.apart = false;
        // A retry of all the tests is where each of them stood.
        const bool moved =
            standing.stage == Stage::retrying &&
            std::ranges::none_of(own_order_, [&](const Batch& whole) { return whole.items == batch.items; });
        return enter(moved ? Stage::probation : Stage::plain);
    }
    if (is_last_chance(item, batch)) return enter(Stage::closed);
    owes_confirmation_ |= batch.spread;
    return enter(batch.spread                         ? Stage::unconfirmed
                 : standing.stage == Stage::probation ? Stage::probation
                                                      : Stage::retrying);
}

Standings::Recheck Standings::recheck_of(const Batch& whole, bool confirms) const {
    Recheck recheck{whole};
    recheck.batch.repeat = true;
    std::erase_if(recheck.batch.items, [&](std::size_t item) {
        return items_[item].apart && !is_unconfirmed(item) && !is_on_probation(item);
    });
    std::size_t doubts = 0;
    for (const std::size_t item : recheck.batch.items) {
        if (is_unconfirmed(item)) ++doubts;
        if (!confirms && is_on_probation(item)) recheck.subjects.insert(item);
    }
    if (!confirms && recheck.subjects.empty()) recheck.batch.items.clear();
    const std::size_t passes = recheck.subjects.size();
    for (const std::size_t item : recheck.batch.items) {
        // The framework may have stopped at the failure that is now in doubt.
        if (!confirms && items_[item].outcome == Outcome::not_run) recheck.subjects.insert(item);
    }
    recheck.batch.reason =
        confirms ? fmt::format("again in their own order, to confirm {}", counted(doubts, "failure"))
                 : fmt::format("again in their own order, to check {} on a retry",
                               counted(passes, "test that passed", "tests that passed"));
    return recheck;
}

std::vector<Standings::Recheck> Standings::take_rechecks() {
    const bool confirms = std::exchange(owes_confirmation_, false);
    std::vector<Recheck> rechecks;
    for (const Batch& whole : own_order_) {
        Recheck recheck = recheck_of(whole, confirms);
        for (const std::size_t item : recheck.batch.items) {
            if (items_[item].outcome && (confirms || recheck.subjects.contains(item))) begin_attempt(item);
        }
        if (!recheck.batch.items.empty()) rechecks.push_back(std::move(recheck));
    }
    return rechecks;
}

}  // namespace testtape::run
