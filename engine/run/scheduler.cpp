#include "engine/run/scheduler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <list>
#include <map>
#include <utility>

#include "engine/run/recovery.hpp"
#include "engine/support/text.hpp"
#include "engine/support/time.hpp"
#include "schemas/run.hpp"

namespace testtape::run {
namespace {

constexpr Ticks tick_period = std::chrono::milliseconds(100);

struct Job {
    Batch batch;
    bool second_try = false;
    std::vector<std::size_t> crashes;  ///< Those that it may explain.
};

/// A job in a host.
struct Shift {
    Job job;
    Instant heard;
    std::map<std::size_t, Instant> running;
    std::map<std::size_t, bool> failed;  ///< Of each item that has a result.
    std::optional<std::size_t> in_rows;  ///< An item that has given rows, and may have more.
    std::vector<std::size_t> overdue;
    bool stopping = false;
    bool fell_silent = false;
    std::string last_error;
    std::vector<std::string> faults;
};

struct Standing {
    std::size_t attempt = 1;
    std::size_t retries = 0;
    std::optional<Outcome> outcome;
};

struct SuiteState {
    RunId run = 0;
    std::vector<Standing> items;
    std::size_t barren_crashes = 0;  ///< Since a test last began.
};

struct Crash {
    RunId run = 0;
    std::string reason;
    bool explained = false;
};

class Scheduler {
public:
    Scheduler(std::span<const Suite> suites, const Plan& plan, const Options& options, Hosts& hosts,
              Journal& journal)
        : suites_(suites), options_(&options), hosts_(&hosts), journal_(&journal), shifts_(options.jobs) {
        for (const Suite& suite : suites)
            states_.push_back({journal.add(suite, hosts.now()), std::vector<Standing>(suite.items.size())});
        for (const Batch& batch : plan.batches) {
            waiting_.push_back({batch});
            progress_.total += batch.items.size();
        }
    }

    bool run(const std::function<void(const Progress&)>& tick) {
        for (dispatch(); busy_ > 0; dispatch()) {
            if (auto news = hosts_->wait(tick_period)) {
                shifts_[news->worker]->heard = hosts_->now();
                std::visit([&](auto& what) { take(news->worker, what); }, news->what);
            }
            stop_overdue();
            tick(progress_);
        }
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
            return (other.suite == batch.suite && (other.alone || batch.alone)) ||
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
        const auto idle = std::ranges::find_if(shifts_, [](const auto& shift) { return !shift; });
        const auto worker = static_cast<std::size_t>(idle - shifts_.begin());
        const Batch& batch = idle->emplace(Shift{std::move(job), hosts_->now()}).job.batch;
        journal_->step(
            states_[batch.suite].run, step::batch, Edge::begin, std::to_string(worker + 1),
            counted(batch.items.size(), "test") + (batch.reason.empty() ? "" : ": " + batch.reason),
            hosts_->now());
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

    [[nodiscard]] Ticks limit_for(bool with_set_up) const {
        return with_set_up ? options_->silence_limit() : options_->timeout;
    }

    void stop_overdue() {
        if (options_->timeout == Ticks::zero()) return;
        const Instant now = hosts_->now();
        for (std::size_t worker = 0; worker < shifts_.size(); ++worker) {
            auto& shift = shifts_[worker];
            if (!shift || shift->stopping) continue;
            const bool sets_up =
                suites_[shift->job.batch.suite].sets_up_in_first_test && shift->failed.empty();
            for (const auto& [item, since] : shift->running) {
                if (now - since >= limit_for(sets_up)) shift->overdue.push_back(item);
            }
            shift->fell_silent = shift->running.empty() && now - shift->heard >= options_->silence_limit();
            if (shift->fell_silent || !shift->overdue.empty()) stop(worker);
        }
    }

    static void close_rows(Shift& shift) {
        if (const auto item = std::exchange(shift.in_rows, std::nullopt)) shift.running.erase(*item);
    }

    void take(std::size_t worker, const Began& began) {
        Shift& shift = *shifts_[worker];
        const std::size_t suite = shift.job.batch.suite;
        const bool again = shift.in_rows == began.item || shift.running.contains(began.item);
        if (!again) close_rows(shift);
        shift.running[began.item] = hosts_->now();
        states_[suite].barren_crashes = 0;
        const Test& test = suites_[suite].items[began.item].test;
        progress_.current = test.full_name;
        if (!again) journal_->start(states_[suite].run, test, hosts_->now());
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
        if (shift.in_rows != item) close_rows(shift);
        if (!result.end) result.end = hosts_->now();
        if (!result.start && result.duration) result.start = *result.end - *result.duration;
        if (resulted.row.empty()) {
            shift.running.erase(item);
        } else {
            shift.running[item] = hosts_->now();
            shift.in_rows = item;
        }
        record(worker, item, resulted.row, std::move(result));
    }

    void take(std::size_t worker, Said& said) {
        Shift& shift = *shifts_[worker];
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
        if (ended.how == completed) close_rows(shift);
        if (ended.reason.empty()) ended.reason = shift.last_error;
        constexpr std::array<std::string_view, 4> words = {"completed", "crashed", "stopped", "broken"};
        journal_->step(states_[shift.job.batch.suite].run, step::batch, Edge::end, std::to_string(worker + 1),
                       std::string(words.at(static_cast<std::size_t>(ended.how))), hosts_->now());
        // An error that has cost results is judged by the second try.
        const bool repeated = ended.how == completed && !leftovers_of(shift).unfinished.empty();
        for (std::string& fault : shift.faults)
            journal_->log(states_[shift.job.batch.suite].run, repeated ? topic::warning : topic::error,
                          std::move(fault), hosts_->now());
        if (!repeated) progress_.faults += shift.faults.size();
        if (hosts_->cancelled()) halt("it was interrupted", false);
        if (!halted_) follow_up(worker, ended);
        shifts_[worker].reset();
        --busy_;
    }

    void record(std::size_t worker, std::size_t item, const std::string& row, Result result) {
        Shift& shift = *shifts_[worker];
        const std::size_t suite = shift.job.batch.suite;
        Standing& standing = states_[suite].items[item];
        const bool failed = shift.failed[item] |= result.outcome == Outcome::failed;
        count(standing.outcome, false);
        count(standing.outcome = failed ? Outcome::failed : result.outcome, true);
        const Test& test = suites_[suite].items[item].test;
        journal_->finish(states_[suite].run, test, row, std::move(result), worker + 1, standing.attempt,
                         hosts_->now());
        if (failed && !options_->continue_on_failure && standing.retries >= options_->retries)
            halt(fmt::format("it stopped at the first failure, that of {}", test.full_name), true);
    }

    void count(std::optional<Outcome> outcome, bool in) {
        const auto move = [&](std::size_t& counter) { in ? ++counter : --counter; };
        if (outcome) move(progress_.completed);
        if (outcome == Outcome::passed) move(progress_.passed);
        if (outcome == Outcome::failed) move(progress_.failed);
    }

    [[nodiscard]] Leftovers leftovers_of(const Shift& shift) const {
        const Batch& batch = shift.job.batch;
        const auto patience =
            10 + 2 * static_cast<std::size_t>(std::bit_width(suites_[batch.suite].items.size()));
        Leftovers left{.second_try = shift.job.second_try,
                       .hopeless = states_[batch.suite].barren_crashes > patience};
        for (const std::size_t item : batch.items) {
            const bool running = shift.running.contains(item);
            if (!running && shift.failed.contains(item)) continue;
            left.unfinished.push_back(item);
            if (running) left.running.push_back(item);
            if (running && std::ranges::binary_search(shift.overdue, item)) left.overdue.push_back(item);
        }
        left.progressed = left.unfinished.size() < batch.items.size();
        return left;
    }

    void follow_up(std::size_t worker, const Ended& ended) {
        Shift& shift = *shifts_[worker];
        const std::size_t suite = shift.job.batch.suite;
        SuiteState& state = states_[suite];
        std::vector<std::size_t> crashes = shift.job.crashes;
        if (ended.how == Ended::How::crashed) {
            ++state.barren_crashes;
            crashes.push_back(crashes_.size());
            crashes_.push_back({state.run, ended.reason});
        }
        const Recovery recovery =
            recover(suites_[suite], leftovers_of(shift), ended,
                    limit_for(suites_[suite].sets_up_in_first_test && shift.failed.empty()));
        for (const auto& [item, label, message] : recovery.failures) {
            Result result{.outcome = Outcome::failed,
                          .label = std::string(label),
                          .end = hosts_->now(),
                          .message = message};
            if (const auto since = shift.running.find(item); since != shift.running.end()) {
                result.start = since->second;
                result.duration = *result.end - since->second;
            }
            if (label != label::timeout) {
                state.items[item].retries = options_->retries;
                for (const std::size_t crash : crashes) crashes_[crash].explained = true;
            }
            record(worker, item, "", std::move(result));
        }
        for (const Recovery::Repeat& repeat : recovery.repeats) {
            Job& job = requeue(shift, repeat.items, repeat.reason);
            job.second_try = repeat.second_try;
            if (repeat.suspect) job.crashes = crashes;
        }
        std::vector<std::size_t> again;
        for (const auto& [item, failed] : shift.failed) {
            if (failed && state.items[item].retries++ < options_->retries) again.push_back(item);
        }
        if (!again.empty()) requeue(shift, std::move(again), "again, after they failed");
    }

    /// Takes the items from the shift, and puts them before all that waits.
    Job& requeue(Shift& shift, std::vector<std::size_t> items, std::string reason) {
        const Batch& batch = shift.job.batch;
        for (const std::size_t item : items)
            states_[batch.suite].items[item].attempt += shift.failed.erase(item);
        return waiting_.emplace_front(Job{{.suite = batch.suite,
                                           .items = std::move(items),
                                           .alone = batch.alone,
                                           .locks = batch.locks,
                                           .reason = std::move(reason)}});
    }

    std::span<const Suite> suites_;
    const Options* options_;
    Hosts* hosts_;
    Journal* journal_;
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

bool execute(std::span<const Suite> suites, const Plan& plan, const Options& options, Hosts& hosts,
             Journal& journal, const std::function<void(const Progress&)>& tick) {
    return Scheduler(suites, plan, options, hosts, journal).run(tick);
}

}  // namespace testtape::run
