#include "engine/run/scheduler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <list>
#include <ranges>
#include <utility>

#include "engine/run/legs.hpp"
#include "engine/run/shift.hpp"
#include "engine/run/standings.hpp"
#include "engine/support/text.hpp"
#include "engine/support/time.hpp"
#include "schemas/followed_run.hpp"
#include "schemas/run.hpp"

namespace testtape::run {
namespace {

constexpr Ticks tick_period = std::chrono::milliseconds(100);

struct SuiteState {
    RunId run = 0;
    Standings standings;
    std::size_t jobs = 0;            ///< That wait or run.
    std::size_t barren_crashes = 0;  ///< Since a test last began.
    std::set<std::string> faults;    ///< Each is told once, however many hosts meet it.
    bool owes_verdict = false;  ///< Its next recheck is no repeat, but takes the place of its main batch.
};

struct Crash {
    RunId run = 0;
    std::string reason;
    bool explained = false;
};

class Scheduler {
public:
    Scheduler(std::span<Suite> suites, const Plan& plan, const Options& options, Hosts& hosts,
              Journal& journal)
        : suites_(suites), options_(&options), hosts_(&hosts), journal_(&journal), shifts_(options.jobs) {
        std::vector<std::vector<Batch>> own_order(suites.size());
        for (const Batch& batch : plan.own_order) own_order[batch.suite].push_back(batch);
        for (std::size_t i = 0; i < suites.size(); ++i) {
            states_.push_back({journal.add(suites[i], hosts.now()),
                               Standings(suites[i].items.size(), std::move(own_order[i]), options.retries)});
        }
        for (const Batch& batch : plan.batches | std::views::reverse) {
            queue({batch});
            progress_.total += batch.items.size();
        }
    }

    bool run(const std::function<void(const Progress&)>& tick) {
        for (dispatch(); busy_ > 0; dispatch()) {
            if (auto news = hosts_->wait(tick_period)) {
                shifts_[news->worker]->heard = hosts_->now();
                std::visit([&](auto& what) { take(news->worker, what); }, news->what);
            }
            watch_the_time();
            progress_.total_grows = std::ranges::any_of(suites_, &Suite::unlisted);
            tick(progress_);
            progress_.notices.clear();
        }
        const auto has_put_off = [](const Suite& suite) {
            return std::ranges::any_of(suite.items, &Item::put_off);
        };
        if (std::ranges::any_of(suites_, has_put_off) && !halted_)
            journal_->cancel(budget_text(), hosts_->now(), true);
        for (const auto& [run, reason, explained] : crashes_)
            journal_->log(run, explained ? topic::information : topic::crash, reason, hosts_->now());
        progress_.faults += crashes_.size();
        for (const Suite& suite : suites_) progress_.faults += suite.errors.size();
        tick(progress_);
        return !halted_;
    }

private:
    [[nodiscard]] bool must_wait(const Batch& batch) const {
        return std::ranges::any_of(shifts_, [&](const std::optional<Shift>& shift) {
            if (!shift) return false;
            const Batch& other = shift->job.batch;
            const std::string& line = suites_[batch.suite].queue;
            return (other.suite == batch.suite && (other.alone || batch.alone)) ||
                   ((other.in_turn || batch.in_turn) && !line.empty() &&
                    line == suites_[other.suite].queue) ||
                   std::ranges::any_of(batch.locks,
                                       [&](const auto& lock) { return other.locks.contains(lock); });
        });
    }

    /// One host always runs, so that the run ends.
    bool is_throttled() {
        const bool is_short = busy_ > 0 && hosts_->memory_is_short();
        if (is_short && !std::exchange(told_of_memory_, true))
            journal_->log(0, topic::throttled, "memory is short, so hosts wait for others to end",
                          hosts_->now());
        return is_short;
    }

    void dispatch() {
        if (hosts_->cancelled()) halt("it was interrupted", false);
        for (auto job = waiting_.begin(); !halted_ && job != waiting_.end() && busy_ < shifts_.size();) {
            if (must_wait(job->batch)) {
                ++job;
                continue;
            }
            if (is_throttled()) return;
            start(std::move(*job));
            job = waiting_.erase(job);
        }
    }

    void start(Job job) {
        job.batch.legs = legs_among(suites_[job.batch.suite], job.batch.items);
        const auto idle = std::ranges::find_if(shifts_, [](const auto& shift) { return !shift; });
        const auto worker = static_cast<std::size_t>(idle - shifts_.begin());
        const Instant now = hosts_->now();
        const Batch& batch =
            idle->emplace(Shift{.job = std::move(job), .started = now, .heard = now}).job.batch;
        const std::string size = batch.items.empty() ? "all tests" : counted(batch.items.size(), "test");
        journal_->step(states_[batch.suite].run, step::batch, Edge::begin, std::to_string(worker + 1),
                       size + (batch.reason.empty() ? "" : ": " + batch.reason), hosts_->now());
        ++busy_;
        hosts_->start(worker, batch);
    }

    void stop(std::size_t worker) {
        if (!std::exchange(shifts_[worker]->stopping, true)) hosts_->stop(worker);
    }

    void halt(std::string why, bool by_design) {
        if (std::exchange(halted_, true)) return;
        journal_->cancel(std::move(why), hosts_->now(), by_design);
        for (std::size_t worker = 0; worker < shifts_.size(); ++worker) {
            if (shifts_[worker]) stop(worker);
        }
    }

    [[nodiscard]] Ticks limit_for(const Shift& shift) const {
        const bool sets_up = suites_[shift.job.batch.suite].sets_up_in_first_test && shift.failed.empty();
        return sets_up ? options_->silence_limit() : options_->timeout;
    }

    [[nodiscard]] std::string budget_text() const {
        return fmt::format("its budget of {:g} s has no time for all the tests",
                           to_seconds(options_->budget));
    }

    void watch_the_time() {
        const Instant now = hosts_->now();
        const bool has_more = progress_.completed < progress_.total;
        if (options_->budget != Ticks::zero() && now - began_ >= options_->budget && has_more)
            halt(budget_text(), progress_.completed > 0);
        for (std::size_t worker = 0; worker < shifts_.size(); ++worker) {
            auto& shift = shifts_[worker];
            if (!shift || shift->stopping || shift->is_past_tests) continue;
            const std::size_t suite = shift->job.batch.suite;
            if (options_->timeout != Ticks::zero() &&
                shift->is_overdue(limit_for(*shift), options_->silence_limit(), now)) {
                stop(worker);
            } else if (auto sentence = shift->slowness(suites_[suite], now)) {
                journal_->log(states_[suite].run, topic::slow, *sentence, now);
                progress_.notices.push_back(std::move(*sentence));
            }
        }
    }

    void take(std::size_t worker, Found& found) {
        Batch& batch = shifts_[worker]->job.batch;
        std::vector<Item>& items = suites_[batch.suite].items;
        batch.items.push_back(items.size());
        progress_.current = {};  // It may be about to move.
        journal_->find(states_[batch.suite].run, items.emplace_back(std::move(found.item)));
        states_[batch.suite].standings.add_item();
        ++progress_.total;
    }

    void take(std::size_t worker, const Began& began) {
        Shift& shift = *shifts_[worker];
        const std::size_t suite = shift.job.batch.suite;
        const bool is_new = shift.begin(began.item, hosts_->now());
        states_[suite].barren_crashes = 0;
        const Test& test = suites_[suite].items[began.item].test;
        progress_.current = test.full_name;
        if (is_new && shift.job.records(began.item)) journal_->start(states_[suite].run, test, hosts_->now());
    }

    void take(std::size_t worker, Resulted& resulted) {
        Shift& shift = *shifts_[worker];
        SuiteState& state = states_[shift.job.batch.suite];
        Result& result = resulted.result;
        if (!options_->capture_output) result.output.clear();
        state.barren_crashes = 0;
        if (!resulted.item) {
            result.label = label::unasked;
            ++progress_.faults;
            return journal_->finish(state.run, {}, resulted.row, std::move(result), worker + 1, 1,
                                    hosts_->now());
        }
        const std::size_t item = *resulted.item;
        shift.finish(item, !resulted.row.empty(), hosts_->now());
        if (result.outcome == Outcome::other && result.label == label::unreached)
            return cut_off(shift, item, std::move(result.reason));
        if (Suite& suite = suites_[shift.job.batch.suite]; suite.unlisted && result.duration)
            suite.items[item].expected = suite.items[item].expected.value_or(Ticks()) + *result.duration;
        if (!result.end) result.end = hosts_->now();
        if (!result.start && result.duration) result.start = *result.end - *result.duration;
        record(worker, item, resulted.row, std::move(result));
    }

    /// The framework was stopped inside the test. As in a recording, it has a start and no result.
    void cut_off(Shift& shift, std::size_t item, std::string reason) {
        shift.failed.try_emplace(item, false);
        if (!shift.job.records(item)) return;
        ++progress_.faults;
        journal_->log(states_[shift.job.batch.suite].run, topic::stop, std::move(reason), hosts_->now());
    }

    void take(std::size_t worker, Said& said) {
        Shift& shift = *shifts_[worker];
        shift.is_past_tests |= said.ends_tests;
        if (said.ends_tests) return shift.close_rows();
        if (said.severity == Severity::error) shift.last_error = said.text;
        if (said.fails_run) return shift.faults.push_back(std::move(said.text));
        if (said.severity == Severity::note && !options_->capture_output) return;
        const std::string_view about = said.severity == Severity::note ? topic::information : topic::warning;
        journal_->log(states_[shift.job.batch.suite].run, about, std::move(said.text), hosts_->now());
    }

    void take(std::size_t worker, Ended& ended) {
        using enum Ended::How;
        Shift& shift = *shifts_[worker];
        if (shift.fell_silent && ended.how == stopped)
            ended = {crashed, fmt::format("it was silent for {:g} s outside any test",
                                          to_seconds(options_->silence_limit()))};
        if (ended.how == completed) shift.close_rows();
        if (ended.reason.empty()) ended.reason = shift.last_error;
        constexpr std::array<std::string_view, 4> words = {"completed", "crashed", "stopped", "broken"};
        const std::size_t suite = shift.job.batch.suite;
        journal_->step(states_[suite].run, step::batch, Edge::end, std::to_string(worker + 1),
                       std::string(words.at(static_cast<std::size_t>(ended.how))), hosts_->now());
        if (suites_[suite].unlisted) close_list(shift, ended);
        // An error that has cost results is judged by the second try.
        tell_faults(shift, ended.how == completed && !shift.leftovers().unfinished.empty());
        if (hosts_->cancelled()) halt("it was interrupted", false);
        if (!halted_ && !shift.given_up) follow_up(worker, ended);
        if (!halted_) settle(shift);
        shifts_[worker].reset();
        --busy_;
        if (--states_[suite].jobs == 0 && !halted_) queue_rechecks(suite);
    }

    void close_list(Shift& shift, const Ended& ended) {
        Suite& suite = suites_[shift.job.batch.suite];
        suite.unlisted = false;
        // There may be no test to fail for it.
        if (ended.how == Ended::How::broken) shift.faults.push_back(ended.reason);
        Ticks outside_tests = hosts_->now() - shift.started;
        for (const Item& item : suite.items) outside_tests -= item.expected.value_or(Ticks());
        suite.start_up = std::max(suite.start_up, outside_tests);
    }

    void tell_faults(Shift& shift, bool is_repeated) {
        SuiteState& state = states_[shift.job.batch.suite];
        for (std::string& fault : shift.faults) {
            if (!is_repeated && !state.faults.insert(fault).second) continue;
            if (!is_repeated) ++progress_.faults;
            journal_->log(state.run, is_repeated ? topic::warning : topic::error, std::move(fault),
                          hosts_->now());
        }
    }

    void record(std::size_t worker, std::size_t item, const std::string& row, Result result) {
        Shift& shift = *shifts_[worker];
        const Batch& batch = shift.job.batch;
        Standings& standings = states_[batch.suite].standings;
        const bool failed = shift.failed[item] |= result.outcome == Outcome::failed;
        if (!shift.job.records(item)) return;
        const bool is_final = failed && standings.is_last_chance(item, batch);
        if (is_final && result.outcome == Outcome::failed && standings.is_on_probation(item))
            result.label = label::order_dependent;
        const Outcome outcome = failed ? Outcome::failed : result.outcome;
        count(standings.set_outcome(item, outcome), false);
        count(outcome, true);
        const Test& test = suites_[batch.suite].items[item].test;
        journal_->finish(states_[batch.suite].run, test, row, std::move(result), worker + 1,
                         standings.attempt_of(item), hosts_->now());
        // The suite's own order will have to confirm this, and so may as well run the rest.
        if (failed && batch.spread && batch.native) {
            drop_waiting(batch.suite);
            states_[batch.suite].owes_verdict = true;
        }
        if (!failed || options_->continue_on_failure) return;
        if (is_final)
            return halt(fmt::format("it stopped at the first failure, that of {}", test.full_name), true);
        if (batch.spread) give_up_spreading(batch.suite);
    }

    void drop_waiting(std::size_t suite) {
        states_[suite].jobs -= waiting_.remove_if([&](const Job& job) { return job.batch.suite == suite; });
    }

    /// So that the suite's own order can confirm a failure at once.
    void give_up_spreading(std::size_t suite) {
        drop_waiting(suite);
        for (std::size_t worker = 0; worker < shifts_.size(); ++worker) {
            if (!shifts_[worker] || shifts_[worker]->job.batch.suite != suite) continue;
            shifts_[worker]->given_up = true;
            stop(worker);
        }
    }

    void count(std::optional<Outcome> outcome, bool in) {
        const auto move = [&](std::size_t& counter) { in ? ++counter : --counter; };
        if (outcome) move(progress_.completed);
        if (outcome == Outcome::passed) move(progress_.passed);
        if (outcome == Outcome::failed) move(progress_.failed);
    }

    /// Deals with the tests that the host has left without a result.
    void follow_up(std::size_t worker, const Ended& ended) {
        Shift& shift = *shifts_[worker];
        const Suite& suite = suites_[shift.job.batch.suite];
        SuiteState& state = states_[shift.job.batch.suite];
        std::vector<std::size_t> crashes = shift.job.crashes;
        if (ended.how == Ended::How::crashed) {
            ++state.barren_crashes;
            crashes.push_back(crashes_.size());
            crashes_.push_back({state.run, ended.reason});
        }
        Leftovers left = shift.leftovers();
        left.hopeless =
            state.barren_crashes > 10 + 2 * static_cast<std::size_t>(std::bit_width(suite.items.size()));
        const Recovery recovery = shift.job.subjects.empty()
                                      ? recover(suite, left, ended, limit_for(shift))
                                      : fail_unchecked(left, shift.job.subjects, ended);
        for (const auto& [item, label, message] : recovery.failures) {
            Result result{.outcome = Outcome::failed,
                          .label = std::string(label),
                          .end = hosts_->now(),
                          .message = message};
            if (const auto since = shift.running.find(item); since != shift.running.end()) {
                result.start = since->second;
                result.duration = *result.end - since->second;
            }
            state.standings.set_apart(item, label != label::timeout);
            for (const std::size_t crash : crashes) crashes_[crash].explained |= label != label::timeout;
            record(worker, item, "", std::move(result));
        }
        if (shift.given_up) return;
        for (const Recovery::Repeat& repeat : recovery.repeats) {
            Job& job = requeue(shift, repeat.items, repeat.reason);
            job.second_try = repeat.second_try;
            job.batch.native &= !repeat.second_try;  // A suspect is seen best with no other test beside it.
            if (repeat.suspect) job.crashes = crashes;
        }
    }

    /// Deals with those that have one.
    void settle(Shift& shift) {
        const Batch& batch = shift.job.batch;
        SuiteState& state = states_[batch.suite];
        std::vector<std::size_t> again;
        for (const auto& [item, failed] : shift.failed) {
            if (!shift.job.records(item)) continue;
            if (!failed && state.standings.is_unconfirmed(item))
                journal_->log(state.run, topic::spread, suites_[batch.suite].items[item].test.full_name,
                              hosts_->now());
            if (state.standings.settle(item, batch)) again.push_back(item);
        }
        if (!again.empty()) requeue(shift, std::move(again), "again, after they failed").batch.repeat = true;
    }

    void queue_rechecks(std::size_t suite) {
        const bool is_first = std::exchange(states_[suite].owes_verdict, false);
        for (auto& [batch, subjects] : states_[suite].standings.take_rechecks()) {
            batch.repeat &= !is_first;
            progress_.notices.push_back(fmt::format("running the {} of {} {}",
                                                    counted(batch.items.size(), "test"),
                                                    file_name(suites_[suite].path), batch.reason));
            queue({std::move(batch), std::move(subjects)});
        }
    }

    /// Takes the items from the shift.
    Job& requeue(Shift& shift, std::vector<std::size_t> items, std::string reason) {
        const Batch& batch = shift.job.batch;
        for (const std::size_t item : items) {
            if (shift.failed.erase(item) > 0) states_[batch.suite].standings.begin_attempt(item);
        }
        return queue({{.suite = batch.suite,
                       .items = std::move(items),
                       .alone = batch.alone,
                       .locks = batch.locks,
                       .in_turn = batch.in_turn,
                       .native = batch.native,
                       .repeat = batch.repeat,
                       .spread = batch.spread,
                       .reason = std::move(reason)}});
    }

    /// Puts it before all that waits.
    Job& queue(Job job) {
        ++states_[job.batch.suite].jobs;
        return waiting_.emplace_front(std::move(job));
    }

    std::span<Suite> suites_;
    const Options* options_;
    Hosts* hosts_;
    Journal* journal_;
    Instant began_ = hosts_->now();
    std::vector<SuiteState> states_;
    std::list<Job> waiting_;
    std::vector<std::optional<Shift>> shifts_;  ///< By worker.
    std::size_t busy_ = 0;
    std::vector<Crash> crashes_;
    Progress progress_;
    bool halted_ = false;
    bool told_of_memory_ = false;
};

}  // namespace

bool execute(std::span<Suite> suites, const Plan& plan, const Options& options, Hosts& hosts,
             Journal& journal, const std::function<void(const Progress&)>& tick) {
    return Scheduler(suites, plan, options, hosts, journal).run(tick);
}

}  // namespace testtape::run
