#include "engine/bisect/search.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace testtape::bisect {
namespace {

using Part = std::span<const std::size_t>;

Tests joined(Tests first, Part second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::size_t changes_in(std::vector<Fate> fates) {
    std::erase(fates, Fate::unknown);
    fates.erase(std::ranges::unique(fates).begin(), fates.end());
    return fates.empty() ? 0 : fates.size() - 1;
}

class Search {
public:
    Search(const Question& question, Lab& lab) : question_(&question), lab_(&lab) {}

    Answer answer() && {
        try {
            alone_ = fate_after({});
            if (alone_ == Fate::failed) answer_.verdict = Verdict::fails_alone;
            if (alone_ != Fate::unknown) conclude();
        } catch (const Lab::Cancelled&) {
            answer_.settled = false;
        }
        return std::move(answer_);
    }

private:
    /// A trial did not end as the same one had before.
    class Surprise : public std::exception {};

    [[nodiscard]] Fate changed() const { return alone_ == Fate::passed ? Fate::failed : Fate::passed; }

    std::vector<Sighting> observe(std::span<const Trial> trials) {
        std::vector<Sighting> sightings = lab_->run(trials);
        for (const Sighting& seen : sightings) {
            answer_.passes += static_cast<std::size_t>(std::ranges::count(seen.fates, Fate::passed));
            answer_.failures += static_cast<std::size_t>(std::ranges::count(seen.fates, Fate::failed));
        }
        return sightings;
    }

    Sighting observe(const Trial& trial) { return observe({&trial, 1}).front(); }

    /// Runs those of the orders that have not been tried, side by side.
    void try_out(const std::vector<Tests>& orders) {
        std::vector<Trial> trials;
        for (const Tests& order : orders) {
            if (!known_.contains(order)) trials.push_back({{order}});
        }
        went_wide_ |= trials.size() > 1;
        const std::vector<Sighting> sightings = observe(trials);
        for (std::size_t i = 0; i < trials.size(); ++i) {
            const Tests& order = trials[i].rounds.front();
            const Fate fate = known_[order] = course_.emplace_back(sightings[i].fates.front());
            const bool is_smaller = answer_.culprits.empty() || order.size() < answer_.culprits.size();
            if (order.empty() || fate != changed() || !is_smaller) continue;
            answer_.culprits = order;
            answer_.verdict = fate == Fate::failed ? Verdict::broken : Verdict::needs;
        }
    }

    Fate fate_after(const Tests& order) {
        try_out({order});
        return known_[order];
    }

    bool changes_it(const Tests& order) { return fate_after(order) == changed(); }

    Fate fate_again(const Tests& order) { return course_.emplace_back(observe({{order}}).fates.front()); }

    void repeat(const Tests& order) {
        const Fate fate = fate_again(order);
        is_mixed_ |= fate != known_[order] && fate != Fate::unknown;
        if (fate != known_[order]) throw Surprise();
    }

    void conclude() {
        try {
            const std::span orders(question_->orders);
            const auto open = orders.subspan(alone_ == Fate::failed && question_->first_failed ? 1 : 0);
            const auto order =
                std::ranges::find_if(open, [&](const Tests& each) { return changes_it(each); });
            order != open.end() ? narrow(*order) : settle(without_culprit());
        } catch (const Surprise&) {
            answer_.culprits.clear();
            answer_.verdict = is_mixed_ ? Verdict::random : Verdict::no_result;
            explain_surprise();
        }
    }

    void settle(Verdict verdict) {
        answer_.verdict = verdict;
        answer_.settled = true;
    }

    void explain_surprise() {
        constexpr std::ptrdiff_t tries = 4;
        std::array<Fate, tries> fates{};
        for (Fate& fate : fates) fate = fate_again({});
        if (std::ranges::count(fates, changed()) == tries && changes_in(course_) == 1)
            return settle(Verdict::lingers);
        if (std::ranges::count(fates, changed()) > 0) return settle(Verdict::random);
        if (!went_wide_) return settle(answer_.verdict);
        // Hosts that ran side by side may have got in each other's way.
        may_go_wide_ = went_wide_ = is_mixed_ = false;
        known_ = {{{}, alone_}};
        conclude();
    }

    Verdict without_culprit() {
        constexpr int new_hosts = 4;
        constexpr std::size_t rounds = 20;
        constexpr int crowds = 3;
        for (int i = 0; i < new_hosts; ++i) repeat({});
        // One change is what a test does that spoils its own next run.
        if (question_->repeats && changes_in(observe({std::vector<Tests>(rounds)}).fates) > 1)
            return Verdict::random;
        if (alone_ == Fate::failed) return Verdict::fails_alone;
        for (int i = 0; i < crowds && !question_->crowd.empty() && (i == 0 || answer_.overlapped); ++i) {
            const Sighting seen = observe({{question_->crowd}, true});
            answer_.overlapped = seen.overlapped;
            if (seen.fates.front() == Fate::failed)
                return seen.overlapped ? Verdict::race : Verdict::whole_run;
        }
        return Verdict::passes;
    }

    /// The subject's result changes after `suspects`.
    void narrow(Tests suspects) {
        Tests found;
        for (; found.size() < most_culprits; suspects.erase(suspects.begin())) {
            const std::size_t likeliest = halve(found, suspects);
            if (Tests all = joined(found, {&likeliest, 1}); changes_it(all)) return confirm(std::move(all));
            // It takes several. That makes for a long search, which chance alone should not start.
            repeat(joined(found, suspects));
            keep_shortest_end(found, suspects);
            found.push_back(suspects.front());
            if (suspects.size() == 1) return confirm(std::move(found));
        }
    }

    /// The one of the suspects that `found` lacks, if it lacks just one. The first part is never tried: it is
    /// taken if no other does it. A later test may undo what an earlier one did, so this way round is right.
    /// The suspects become the last part that was seen to do it.
    std::size_t halve(const Tests& found, Tests& suspects) {
        for (Tests rest = suspects;;) {
            if (rest.size() == 1) return rest.front();
            const std::size_t parts =
                std::min(rest.size(), 1 + (may_go_wide_ ? lab_->width(joined(found, rest)) : 1));
            const auto part = [&](std::size_t i) {
                return joined(
                    {}, Part(rest).first((i + 1) * rest.size() / parts).subspan(i * rest.size() / parts));
            };
            std::vector<Tests> orders;
            for (std::size_t i = 1; i < parts; ++i) orders.push_back(joined(found, part(i)));
            try_out(orders);
            std::size_t taken = parts - 1;
            while (taken > 0 && !changes_it(orders[taken - 1])) --taken;
            rest = part(taken);
            if (taken > 0) suspects = rest;
        }
    }

    /// Drops suspects from the front for as long as the others do it. The first that stays is needed.
    void keep_shortest_end(const Tests& found, Tests& suspects) {
        std::size_t may_go = 0;
        for (std::size_t too_many = suspects.size(); too_many - may_go > 1;) {
            const std::size_t middle = (may_go + too_many) / 2;
            (changes_it(joined(found, Part(suspects).subspan(middle))) ? may_go : too_many) = middle;
        }
        suspects = joined({}, Part(suspects).subspan(may_go));
    }

    /// A search by halves comes to some test whatever the results, so only further trials are evidence.
    /// Chance passes either kind of them less than once in a thousand searches.
    void confirm(Tests culprits) {
        for (std::size_t i = 0; i < culprits.size(); ++i) {
            Tests others = culprits;
            others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
            if (changes_it(others)) return confirm(std::move(others));
        }
        if (!turns_in_one_host(culprits)) {
            for (const bool with_them : {true, false, false, true, true, false, true, false, false, true})
                repeat(with_them ? culprits : Tests());
        }
        answer_.culprits = std::move(culprits);
        answer_.settled = true;
    }

    /// Whether the subject ends as it does alone in five rounds, and then otherwise in five with the
    /// culprits. It need not, as when its own first run fills the cache that they would spoil.
    bool turns_in_one_host(const Tests& culprits) {
        constexpr std::size_t rounds = 5;
        Trial trial{std::vector<Tests>(rounds)};
        trial.rounds.resize(2 * rounds, culprits);
        std::vector<Fate> expected(rounds, alone_);
        expected.resize(2 * rounds, changed());
        return question_->repeats && observe(trial).fates == expected;
    }

    const Question* question_;
    Lab* lab_;
    Answer answer_;
    Fate alone_ = Fate::unknown;
    std::map<Tests, Fate> known_;  ///< As it first ended after each order.
    std::vector<Fate> course_;     ///< Of the trials that had one round.
    bool is_mixed_ = false;        ///< It has both passed and failed after one order.
    bool may_go_wide_ = true;
    bool went_wide_ = false;
};

}  // namespace

Answer search(const Question& question, Lab& lab) { return Search(question, lab).answer(); }

}  // namespace testtape::bisect
