#pragma once

#include <cstddef>
#include <optional>
#include <variant>

#include "engine/run/driver.hpp"
#include "engine/run/plan.hpp"

namespace testtape::run {

struct News {
    std::size_t worker = 0;
    std::variant<Found, Began, Resulted, Said, Ended> what;
};

/// All that the scheduler knows of the world: the clock, the memory, and hosts that it can start and stop.
class Hosts {
public:
    Hosts() = default;
    Hosts(const Hosts&) = delete;
    Hosts& operator=(const Hosts&) = delete;
    Hosts(Hosts&&) = delete;
    Hosts& operator=(Hosts&&) = delete;
    virtual ~Hosts() = default;

    /// The worker must be idle. It is again after its news of Ended, which always comes.
    virtual void start(std::size_t worker, const Batch& batch) = 0;
    virtual void stop(std::size_t worker) = 0;

    /// Nothing if there is no news in that time.
    virtual std::optional<News> wait(Ticks at_most) = 0;

    /// It never goes back.
    [[nodiscard]] virtual Instant now() const = 0;
    [[nodiscard]] virtual bool memory_is_short() const = 0;
    [[nodiscard]] virtual bool cancelled() const = 0;
};

}  // namespace testtape::run
