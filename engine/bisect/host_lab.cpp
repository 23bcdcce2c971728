#include "engine/bisect/host_lab.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "engine/run/legs.hpp"
#include "engine/run/shift.hpp"
#include "engine/support/overloaded.hpp"
#include "engine/support/text.hpp"
#include "engine/support/time.hpp"
#include "schemas/run.hpp"

namespace testtape::bisect {
namespace {

/// Each round has the same number of rows, and fails if one of them does.
std::vector<Fate> by_round(const std::vector<Fate>& rows, std::size_t rounds) {
    std::vector<Fate> fates(rounds, Fate::unknown);
    for (std::size_t i = 0; i < rows.size() && rows.size() % rounds == 0; ++i) {
        Fate& fate = fates[i * rounds / rows.size()];
        fate = std::max(fate, rows[i]);
    }
    return fates;
}

std::string in_words(const Trial& trial, const std::vector<Fate>& fates) {
    const auto failures = static_cast<std::size_t>(std::ranges::count(fates, Fate::failed));
    const std::string tests = counted(trial.rounds.back().size(), "test");
    const std::string last =
        trial.rounds.back().empty() ? "alone" : (trial.native ? "among " : "after ") + tests;
    if (std::ranges::count(fates, Fate::unknown) > 0) return last + ", it has no result";
    if (fates.size() == 1) return last + (failures > 0 ? ", it fails" : ", it passes");
    return fmt::format("{}{}, it fails {} of {} times", trial.rounds.back().empty() ? "" : "alone and then ",
                       last, failures, fates.size());
}

}  // namespace

/// A trial in its host.
struct HostLab::Stay {
    const Trial* trial = nullptr;
    std::size_t number = 0;
    run::Shift shift;
    std::vector<Fate> rows;      ///< Of the subject's item.
    std::vector<Fate> own_rows;  ///< Those that have the subject's name.
    bool has_followers = false;  ///< Other tests ran after the subject.
    bool has_ended = false;
    Sighting sighting;
};

std::vector<run::Leg> HostLab::legs_of(Tests tests) const {
    tests.push_back(subject_->item);
    std::vector<run::Leg> legs = run::legs_for(*suite_, tests);
    if (apart_ == Apart::nothing) return legs;
    const std::string& fixture = suite_->items[subject_->item].fixture;
    run::Leg& last = legs.back();
    const auto moved = std::ranges::stable_partition(last, [&](std::size_t i) {
        return apart_ == Apart::fixture ? suite_->items[i].fixture != fixture : i != subject_->item;
    });
    run::Leg own(moved.begin(), moved.end());
    last.erase(moved.begin(), moved.end());
    if (last.empty()) legs.pop_back();
    legs.push_back(std::move(own));
    return legs;
}

std::size_t HostLab::width(const Tests& tests) const {
    const auto is_free = [&](std::size_t i) {
        const run::Item& item = suite_->items[i];
        return item.resources.empty() && !item.bonds.alone && item.bonds.tie.empty();
    };
    const bool may =
        is_free(subject_->item) && std::ranges::all_of(tests, is_free) && !hosts_->memory_is_short();
    return may ? options_->jobs : 1;
}

std::vector<Sighting> HostLab::run(std::span<const Trial> trials) {
    progress_ = {};
    std::vector<Stay> stays;
    for (const Trial& trial : trials) stays.push_back(begin(trial, stays.size()));
    attend(stays);
    std::vector<Sighting> sightings;
    for (Stay& stay : stays) {
        const auto is_as_before = [&] {
            return legs_of(stay.trial->rounds.back()) == stay.shift.job.batch.legs;
        };
        while (stay.has_followers && is_as_before() && apart_ != Apart::subject)
            apart_ = apart_ == Apart::nothing ? Apart::fixture : Apart::subject;
        sightings.push_back(stay.has_followers && !is_as_before() ? run({stay.trial, 1}).front()
                                                                  : stay.sighting);
    }
    return sightings;
}

HostLab::Stay HostLab::begin(const Trial& trial, std::size_t worker) {
    if (hosts_->cancelled()) throw Cancelled();
    run::Batch batch{.native = trial.native, .repeat = true};
    std::set<std::size_t> items = {subject_->item};
    for (const Tests& round : trial.rounds) {
        items.insert(round.begin(), round.end());
        progress_.total += round.size() + 1;
        if (!trial.native) std::ranges::move(legs_of(round), std::back_inserter(batch.legs));
    }
    batch.items.assign(items.begin(), items.end());
    hosts_->start(worker, batch);
    return {
        &trial, ++started_, {.job = {std::move(batch)}, .started = hosts_->now(), .heard = hosts_->now()}};
}

void HostLab::attend(std::vector<Stay>& stays) {
    while (!std::ranges::all_of(stays, &Stay::has_ended)) {
        if (auto news = hosts_->wait(std::chrono::milliseconds(100))) hear(stays[news->worker], *news);
        const Instant now = hosts_->now();
        for (std::size_t worker = 0; worker < stays.size(); ++worker) {
            run::Shift& shift = stays[worker].shift;
            if (stays[worker].has_ended || shift.stopping) continue;
            const bool sets_up = suite_->sets_up_in_first_test && shift.failed.empty();
            const Ticks limit = sets_up ? options_->silence_limit() : options_->timeout;
            shift.stopping = hosts_->cancelled() || (limit != Ticks::zero() &&
                                                     shift.is_overdue(limit, options_->silence_limit(), now));
            if (shift.stopping) hosts_->stop(worker);
            if (auto sentence = shift.slowness(*suite_, now))
                progress_.notices.push_back(std::move(*sentence));
        }
        tick_(progress_);
        progress_.notices.clear();
    }
    const auto was_cut_off = [](const Stay& stay) { return stay.sighting.fates.empty(); };
    if (std::ranges::any_of(stays, was_cut_off)) throw Cancelled();
}

void HostLab::hear(Stay& stay, run::News& news) {
    run::Shift& shift = stay.shift;
    shift.heard = hosts_->now();
    const auto began = [&](const run::Began& test) {
        shift.begin(test.item, shift.heard);
        stay.sighting.overlapped |= shift.running.size() > 1;
        progress_.current = suite_->items[test.item].test.full_name;
    };
    const auto resulted = [&](const run::Resulted& test) {
        if (!test.item) return;
        shift.finish(*test.item, !test.row.empty(), shift.heard);
        shift.failed[*test.item] |= test.result.outcome == Outcome::failed;
        progress_.completed = std::min(progress_.completed + 1, progress_.total);
        ++(test.result.outcome == Outcome::failed ? progress_.failed : progress_.passed);
        if (test.item == subject_->item) return hear_subject(stay, test);
        stay.has_followers |= !stay.rows.empty() && stay.trial->rounds.size() == 1 && !stay.trial->native;
    };
    const auto said = [&](const run::Said& message) {
        if (message.severity == Severity::error) shift.last_error = message.text;
    };
    std::visit(Overloaded{began, resulted, said, [&](const run::Ended& ended) { end(stay, ended); },
                          [](const run::Found& /*found*/) {}},
               news.what);
}

void HostLab::hear_subject(Stay& stay, const run::Resulted& resulted) {
    const Result& result = resulted.result;
    Fate fate = result.outcome == Outcome::passed ? Fate::passed : Fate::unknown;
    if (result.outcome == Outcome::failed && result.label != run::label::framework_error) fate = Fate::failed;
    const bool is_own = !subject_->row.empty() && resulted.row == subject_->row;
    if (fate == Fate::failed && (is_own || stay.own_rows.empty())) failure_ = result.message;
    if (fate == Fate::unknown)
        stay.shift.last_error =
            "it was skipped or passed over: " + (result.reason.empty() ? result.message : result.reason);
    stay.rows.push_back(fate);
    if (is_own) stay.own_rows.push_back(fate);
}

/// Of a subject that has no result.
Fate HostLab::fate_at_end(const Stay& stay, const run::Ended& ended) {
    using enum run::Ended::How;
    const run::Shift& shift = stay.shift;
    if (ended.how == stopped && std::ranges::count(shift.overdue, subject_->item) > 0) {
        failure_ = fmt::format("it did not end within {:g} s", to_seconds(options_->timeout));
        return Fate::failed;
    }
    // A host that is not prompt takes its last words with it.
    const bool may_have_begun = !suite_->prompt && (subject_->crashed || shift.job.batch.items.size() == 1);
    if (ended.how != crashed || (!shift.running.contains(subject_->item) && !may_have_begun))
        return Fate::unknown;
    failure_ = "its host crashed: " + ended.reason;
    return Fate::failed;
}

void HostLab::end(Stay& stay, const run::Ended& ended) {
    stay.has_ended = true;
    if (hosts_->cancelled()) return;
    if (stay.rows.empty()) stay.rows.push_back(fate_at_end(stay, ended));
    std::vector<Fate>& fates = stay.sighting.fates;
    fates = by_round(stay.own_rows.empty() ? stay.rows : stay.own_rows, stay.trial->rounds.size());
    std::string words = stay.has_followers ? "the framework has run the tests in another order"
                                           : in_words(*stay.trial, fates);
    if (fates == std::vector{Fate::unknown}) {
        obstacle_ = ended.how == run::Ended::How::stopped
                        ? "its host was ended, since it did not go on in time"
                    : !stay.shift.last_error.empty() && ended.how == run::Ended::How::completed
                        ? stay.shift.last_error
                    : !ended.reason.empty() ? ended.reason
                                            : "its host did not run it";
        words += ": " + shortened(obstacle_, 200);
    }
    progress_.notices.push_back(fmt::format("trial {}: {}", stay.number, words));
}

}  // namespace testtape::bisect
