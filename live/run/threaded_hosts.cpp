#include "live/run/threaded_hosts.hpp"

#include <utility>

#include "engine/support/log.hpp"
#include "engine/support/text.hpp"
#include "live/os/deadline.hpp"
#include "live/os/interrupt.hpp"
#include "live/os/memory.hpp"

namespace testtape::run {

ThreadedHosts::ThreadedHosts(std::vector<const Driver*> drivers, std::uint64_t least_memory,
                             std::stop_token cancel)
    : drivers_(std::move(drivers)),
      least_memory_(least_memory),
      cancel_(std::move(cancel)),
      began_(testtape::now()) {}

void ThreadedHosts::start(std::size_t worker, const Batch& batch) {
    verbose("host {} gets {} of suite {}{}{}", worker + 1, counted(batch.items.size(), "test"),
            batch.suite + 1, batch.reason.empty() ? "" : ": ", batch.reason);
    starting_.insert(worker);
    const Driver* driver = drivers_.at(batch.suite);
    threads_[worker] = std::jthread([this, worker, driver, batch](const std::stop_token& stop) {
        const Report report = [&](std::variant<Found, Began, Resulted, Said> said) {
            std::visit([&](auto& what) { post({worker, std::move(what)}); }, said);
        };
        Ended ended;
        try {
            ended = driver->run({batch.items, batch.native, batch.repeat, batch.legs}, report, stop);
        } catch (const Interrupted&) {
            ended.how = Ended::How::stopped;
        } catch (const std::exception& error) {
            ended = {Ended::How::broken, error.what()};
        }
        verbose("host {} has ended{}{}", worker + 1, ended.reason.empty() ? "" : ": ", ended.reason);
        post({worker, std::move(ended)});
    });
}

void ThreadedHosts::stop(std::size_t worker) { threads_.at(worker).request_stop(); }

void ThreadedHosts::post(News news) {
    const std::lock_guard lock(mutex_);
    news_.push_back(std::move(news));
    posted_.notify_one();
}

std::optional<News> ThreadedHosts::wait(Ticks at_most) {
    std::unique_lock lock(mutex_);
    if (!posted_.wait_for(lock, at_most, [&] { return !news_.empty(); })) return std::nullopt;
    News news = std::move(news_.front());
    news_.pop_front();
    if (!std::holds_alternative<Said>(news.what)) starting_.erase(news.worker);
    return news;
}

Instant ThreadedHosts::now() const {
    return began_ + std::chrono::duration_cast<Ticks>(std::chrono::steady_clock::now() - steady_began_);
}

bool ThreadedHosts::memory_is_short() const {
    // What a host that is still starting is about to take.
    constexpr std::uint64_t usual_host = std::uint64_t{128} << 20U;
    const auto available = available_memory();
    return least_memory_ > 0 && available && *available < least_memory_ + (starting_.size() * usual_host);
}

bool ThreadedHosts::cancelled() const { return cancel_.stop_requested() || is_interrupted(); }

}  // namespace testtape::run
