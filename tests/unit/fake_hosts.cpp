#include "tests/unit/fake_hosts.hpp"

#include <algorithm>
#include <stdexcept>

namespace testtape::test {

using How = run::Ended::How;

void FakeHosts::start(std::size_t worker, const run::Batch& batch) {
    if (!open_.emplace(worker, stays.size()).second) throw std::logic_error("the worker is busy");
    stays.push_back({batch, now_});
    most_at_once = std::max(most_at_once, open_.size());
    const bool finds = suites_[batch.suite].unlisted;
    const run::Suite& suite = finds ? hidden : suites_[batch.suite];
    Instant time = now_ + suite.start_up;
    std::vector<std::size_t> items = batch.items;
    while (finds && items.size() < hidden.items.size()) {
        future_.emplace(time, run::News{worker, run::Found{hidden.items[items.size()]}});
        items.push_back(items.size());
    }
    if (std::ranges::all_of(items, [&](std::size_t item) { return play(worker, suite, item, time); }))
        future_.emplace(time, run::News{worker, run::Ended()});
}

bool FakeHosts::play(std::size_t worker, const run::Suite& suite, std::size_t item, Instant& time) {
    using enum Behaviour::Kind;
    const auto say = [&](auto what) { future_.emplace(time, run::News{worker, std::move(what)}); };
    const std::string& name = suite.items[item].test.full_name;
    const auto [kind, lasts, rows] = script_(name, visits_[name]++);
    if (kind == is_unreached)
        say(run::Resulted{item, "", {.outcome = Outcome::not_run, .label = "unreached"}});
    if (kind == is_forgotten || kind == is_unreached) return true;
    if (kind == crashes_in_set_up || kind == breaks_host) {
        say(run::Ended{kind == breaks_host ? How::broken : How::crashed, "no power"});
        return false;
    }
    if (kind != crashes || suite.prompt) say(run::Began{item});
    for (int row = 0; row < rows; ++row)
        say(run::Resulted{item, name + "(" + std::to_string(row) + ")", {Outcome::passed}});
    if (kind == hangs) return false;
    time += lasts;
    if (kind == crashes) {
        // A host that is not prompt takes its last news with it.
        std::erase_if(future_, [&](const auto& news) {
            return !suite.prompt && news.second.worker == worker && news.first > time - 2 * lasts;
        });
        say(run::Ended{How::crashed, "boom"});
    } else if (rows == 0) {
        say(run::Resulted{
            item, "", {.outcome = kind == passes ? Outcome::passed : Outcome::failed, .output = "said"}});
    }
    return kind != crashes;
}

void FakeHosts::stop(std::size_t worker) {
    std::erase_if(future_, [&](const auto& news) { return news.second.worker == worker; });
    future_.emplace(now_, run::News{worker, run::Ended{How::stopped}});
}

std::optional<run::News> FakeHosts::wait(Ticks at_most) {
    if (future_.empty() || future_.begin()->first > now_ + at_most) {
        now_ += at_most;
        return std::nullopt;
    }
    auto next = future_.extract(future_.begin());
    now_ = next.key();
    const run::News& news = next.mapped();
    Stay& stay = stays[open_.at(news.worker)];
    if (const auto* began = std::get_if<run::Began>(&news.what))
        ++bodies[suites_[stay.batch.suite].items[began->item].test.full_name];
    if (std::holds_alternative<run::Ended>(news.what)) {
        stay.to = now_;
        open_.erase(news.worker);
    }
    return news;
}

}  // namespace testtape::test
