#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "engine/run/hosts.hpp"

namespace testtape::run {

/// Real hosts: a thread for each, which calls the suite's driver. They are stopped with the object.
class ThreadedHosts final : public Hosts {
public:
    /// There is a driver for each suite. Memory is short below `least_memory` bytes. Ctrl+C cancels too.
    ThreadedHosts(std::vector<const Driver*> drivers, std::uint64_t least_memory, std::stop_token cancel);

    void start(std::size_t worker, const Batch& batch) override;
    void stop(std::size_t worker) override;
    std::optional<News> wait(Ticks at_most) override;
    [[nodiscard]] Instant now() const override;
    [[nodiscard]] bool memory_is_short() const override;
    [[nodiscard]] bool cancelled() const override;

private:
    void post(News news);

    std::vector<const Driver*> drivers_;
    std::uint64_t least_memory_;
    std::stop_token cancel_;
    Instant began_;
    std::chrono::steady_clock::time_point steady_began_ = std::chrono::steady_clock::now();
    std::set<std::size_t> starting_;  ///< The workers that have not yet begun a test.
    std::mutex mutex_;
    std::condition_variable posted_;
    std::deque<News> news_;
    std::map<std::size_t, std::jthread> threads_;
};

}  // namespace testtape::run
