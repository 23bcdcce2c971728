#include "live/run/coordinator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <thread>
#include <utility>

#include "analyzers/history/index.hpp"
#include "engine/support/log.hpp"
#include "engine/support/time.hpp"
#include "live/history/store.hpp"
#include "live/impact/affected.hpp"
#include "live/os/file_writing.hpp"
#include "live/run/arrangement.hpp"
#include "live/run/threaded_hosts.hpp"
#include "live/terminal.hpp"
#include "schemas/order.hpp"

namespace testtape {
namespace {

void join_groups(run::Suite& suite, const std::vector<Group>& groups) {
    for (run::Item& item : suite.items) {
        for (const Group& group : groups) {
            if (!group.holds(item.test)) continue;
            item.resources.push_back(group.name);
            item.bonds.alone |= group.alone;
        }
    }
}

bool is_chosen_by_filter(const RunRequest& request) {
    return request.may_skip_listing && request.will_run &&
           request.options.strategy == run::Strategy::native &&
           request.choice.text() == request.choice.filter.value_or("") && !request.shard &&
           request.groups.empty() && !request.options.has_order();
}

/// The first build of a pipeline has no tapes to be given, and a damaged one only costs its map.
History history_for(const RunRequest& request) try {
    return request.history.empty() ? open_history(request.readers, request.state)
                                   : history_of(request.readers, request.history);
} catch (const Error&) {
    if (!request.choice.affected || request.history.empty()) throw;
    return HistoryIndex().snapshot({});
}

void log_plan(const std::vector<run::Suite>& suites, const run::Plan& plan, const RunRequest& request) {
    verbose("the strategy is {}, and the state folder is {}", name_of(request.options.strategy),
            request.state.string());
    for (std::size_t i = 0; i < suites.size(); ++i) {
        const run::Suite& suite = suites[i];
        if (suite.unlisted) verbose("suite {} tells of its tests as it runs them", i + 1);
        verbose("suite {} is {} ({}); to run: {} of {}", i + 1, suite.path, suite.framework,
                std::ranges::count_if(suite.items, &run::Item::is_to_run),
                counted(suite.items.size(), "test"));
        for (const std::string& reason : plan.reasons.at(i)) verbose("suite {}: {}", i + 1, reason);
    }
}

}  // namespace

run::Options default_options() {
    const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
    return {.jobs = cores, .cores = cores};
}

void make_state_folder(const std::filesystem::path& state) {
    std::error_code error;
    if (std::filesystem::create_directories(state, error)) write_atomically(state / ".gitignore", "*\n");
    if (!error) std::filesystem::create_directories(tapes_folder(state), error);
    if (error)
        throw Error(fmt::format("{}: cannot be made: {}. Name another with --state", state.string(),
                                error.message()));
}

Coordinator::Coordinator(const RunProviders& providers, RunRequest request)
    : request_(std::move(request)),
      order_{.filter = request_.choice.filter,
             .native = request_.options.strategy == run::Strategy::native && !request_.options.has_order() &&
                       !request_.in_legs,
             .whole = is_chosen_by_filter(request_) && request_.choice.text().empty() &&
                      !request_.options.failures_first,
             .by_filter = is_chosen_by_filter(request_),
             .timed = request_.options.timeout != Ticks::zero(),
             .will_run = request_.will_run,
             .in_legs = request_.in_legs || request_.options.has_order() || request_.choice.affected,
             .traces = request_.choice.affected && request_.will_run,
             .in_place = request_.in_place,
             .state = request_.state,
             .progress = show_status,
             .warning = tell} {
    make_state_folder(request_.state);
    try {
        open(providers);
        request_.rerun.state_in(suites_);
        select();
        arrange(suites_, request_.choice, request_.options);
        plan_ = run::make_plan(suites_, request_.options);
        if (is_logging()) log_plan(suites_, plan_, request_);
    } catch (...) {
        tidy_up();  // A provider may serve further requests.
        throw;
    }
}

Coordinator::~Coordinator() { tidy_up(); }

void Coordinator::tidy_up() {
    affected_.reset();
    codes_.clear();
    drivers_.clear();
    for (RunProvider* provider : used_) {
        try {
            provider->tidy_up(order_);
        } catch (const std::exception& error) {
            tell(error.what());
        }
    }
}

void Coordinator::open(const RunProviders& providers) {
    std::vector<std::vector<std::string>> targets(providers.size());
    for (const std::string& target : request_.targets) {
        const auto taker =
            std::ranges::find_if(providers, [&](const auto& provider) { return provider->takes(target); });
        if (taker == providers.end()) {
            std::error_code ignored;
            throw Error(
                fmt::format("{}: {}", target,
                            std::filesystem::exists(target, ignored)
                                ? "it is no test project, solution or assembly, and has no Python tests"
                            : std::filesystem::path(target).has_parent_path()
                                ? "there is no such file"
                                : "there is no such file. If it is a test's name, put --test before it"));
        }
        targets[static_cast<std::size_t>(taker - providers.begin())].push_back(target);
    }
    for (std::size_t i = 0; i < providers.size(); ++i) {
        if (request_.targets.empty() && used_.empty()) targets[i] = providers[i]->targets_in(".");
        if (targets[i].empty()) continue;
        used_.push_back(providers[i].get());
        for (auto& [suite, driver, code] : providers[i]->open(targets[i], order_)) {
            suites_.push_back(std::move(suite));
            drivers_.push_back(std::move(driver));
            codes_.push_back(std::move(code));
        }
    }
    if (used_.empty())
        throw Error("there is no project in this folder. Name one, or a solution or a test assembly");
}

void Coordinator::select() {
    resolve_names(suites_, request_.choice);
    const bool given = !request_.history.empty();
    const History history = history_for(request_);
    if (request_.choice.failed && history.runs() == 0)
        throw Error("--failed needs an earlier run, and the history has none");
    for (run::Suite& suite : suites_) {
        narrow(suite, request_.choice,
               request_.choice.failed ? history.failed_last(suite) : std::vector<bool>());
        join_groups(suite, request_.groups);
    }
    // Each machine has another history of its own, and all shards must be cut alike.
    if (request_.shard && !given) run::keep_shard(suites_, *request_.shard);
    for (run::Suite& suite : suites_) history.annotate(suite);
    if (request_.shard && given) run::keep_shard(suites_, *request_.shard);
    affected_ = std::make_unique<impact::Affected>(request_, order_);
    for (std::size_t i = 0; i < suites_.size(); ++i) affected_->add(suites_[i], codes_[i], history);
}

std::vector<const run::Driver*> Coordinator::drivers() const {
    std::vector<const run::Driver*> drivers;
    drivers.reserve(drivers_.size());
    for (const auto& driver : drivers_) drivers.push_back(driver.get());
    return drivers;
}

void Coordinator::suggest_spreading(Ticks taken) const {
    constexpr Ticks least_saving = std::chrono::seconds(3);
    const std::filesystem::path told = request_.state / "spreading-suggested";
    run::Options spread = request_.options;
    std::error_code ignored;
    if (std::exchange(spread.strategy, run::Strategy::smart) != run::Strategy::native ||
        taken < least_saving || std::filesystem::exists(told, ignored))
        return;
    const auto expected = run::expected_time(run::make_plan(suites_, spread), suites_, spread);
    // A run that was slow for another reason, such as a busy machine, says nothing about spreading.
    taken = std::min(taken, run::expected_time(plan_, suites_, request_.options).value_or(taken));
    if (!expected || taken - *expected < std::max(least_saving, taken / 4)) return;
    tell(
        fmt::format("these tests took {0:.0f} s, and would take about {1:.0f} s with -j {2}, to judge by "
                    "their earlier runs. If your fixtures share no file, port or database, add -j {2}, or "
                    "put jobs = {2} under [run] in testtape.toml",
                    to_seconds(taken), to_seconds(*expected), spread.jobs));
    std::ofstream(told).close();
}

bool Coordinator::execute(run::Journal& journal, const std::stop_token& cancel,
                          const std::function<void(const run::Progress&)>& tick) {
    journal.state(0, run::fact::jobs, std::to_string(request_.options.jobs));
    journal.state(0, run::fact::strategy, std::string(name_of(request_.options.strategy)));
    if (request_.shard) journal.state(0, run::fact::shard, request_.shard->text());
    if (request_.options.shuffle)
        journal.state(0, run::fact::seed, std::to_string(*request_.options.shuffle));
    if (request_.choice.failed) journal.state(0, run::fact::request, "failed");
    journal.ask_for(request_.choice.text());
    affected_->begin(journal);
    run::ThreadedHosts hosts(affected_->watching(drivers()), request_.least_memory, cancel);
    const bool whole = run::execute(suites_, plan_, request_.options, hosts, journal, tick);
    affected_->conclude(journal);
    for (RunProvider* provider : used_) provider->conclude(journal);
    return whole;
}

}  // namespace testtape
