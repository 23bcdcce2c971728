#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "engine/run/plan.hpp"

// When a result counts. A failure in a spread run counts once the suite's own order has confirmed it. A pass
// on a retry counts once the test has also passed where it stood.

namespace testtape::run {

/// What is known of the tests of one suite.
class Standings {
public:
    /// The suite in its own order, to settle doubts.
    struct Recheck {
        Batch batch;
        /// The tests whose results are of interest, if those of the others stay as they are.
        std::set<std::size_t> subjects;
    };

    /// `own_order` is the suite's part of Plan::own_order.
    Standings(std::size_t items, std::vector<Batch> own_order, std::size_t retries);

    /// One more at the end of an unlisted suite.
    void add_item();

    [[nodiscard]] std::size_t attempt_of(std::size_t item) const { return items_[item].attempt; }
    void begin_attempt(std::size_t item) { ++items_[item].attempt; }

    /// Gives the one before it.
    std::optional<Outcome> set_outcome(std::size_t item, Outcome outcome);

    /// The test has cost a host, and is kept out of those that recheck others. If `for_good`, nothing that it
    /// could do in another host would change its result.
    void set_apart(std::size_t item, bool for_good);

    /// Whether a failure of the test in this batch would be its verdict.
    [[nodiscard]] bool is_last_chance(std::size_t item, const Batch& batch) const;

    /// Takes the test's result, once its host has ended. Returns whether it is to be tried in a new host.
    bool settle(std::size_t item, const Batch& batch);

    /// Whether it has failed in a spread batch, and has had no result in its suite's own order.
    [[nodiscard]] bool is_unconfirmed(std::size_t item) const {
        return items_[item].stage == Stage::unconfirmed;
    }

    /// Whether it has passed on a retry, and has yet to pass where it stands.
    [[nodiscard]] bool is_on_probation(std::size_t item) const {
        return items_[item].stage == Stage::probation;
    }

    /// What remains to be run when the suite has no other work. It begins the attempts that these are.
    std::vector<Recheck> take_rechecks();

private:
    enum class Stage : std::uint8_t { plain, unconfirmed, retrying, probation, closed };

    struct Standing {
        Stage stage = Stage::plain;
        bool apart = false;
        std::size_t attempt = 1;
        std::size_t tries = 0;  ///< In its stage.
        std::optional<Outcome> outcome;
    };

    [[nodiscard]] Recheck recheck_of(const Batch& whole, bool confirms) const;

    std::vector<Standing> items_;
    std::vector<Batch> own_order_;
    std::size_t retries_;
    bool owes_confirmation_ = false;
};

}  // namespace testtape::run
