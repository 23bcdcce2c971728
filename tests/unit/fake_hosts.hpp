#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "engine/run/hosts.hpp"

namespace testtape::test {

/// What a body does on one of its runs.
struct Behaviour {
    enum class Kind : std::uint8_t {
        passes,
        fails,
        crashes,
        hangs,
        crashes_in_set_up,
        is_forgotten,
        is_unreached,
        breaks_host
    };

    Kind kind = Kind::passes;
    Ticks lasts = std::chrono::seconds(1);
    int rows = 0;  ///< That it gives before it ends in its way.
};

/// Hosts that follow a script on a clock of their own, so that no test waits.
class FakeHosts final : public run::Hosts {
public:
    /// Is given a test's name, and how often it has been in a host before.
    using Script = std::function<Behaviour(const std::string& name, int before)>;

    /// The epoch itself means an unknown time.
    static constexpr Instant dawn = Instant(std::chrono::hours(1));

    struct Stay {
        run::Batch batch;
        Instant from;
        Instant to = Instant::max();
    };

    FakeHosts(std::span<const run::Suite> suites, Script script)
        : suites_(suites), script_(std::move(script)) {}

    void start(std::size_t worker, const run::Batch& batch) override;
    void stop(std::size_t worker) override;
    std::optional<run::News> wait(Ticks at_most) override;
    [[nodiscard]] Instant now() const override { return now_; }
    [[nodiscard]] bool memory_is_short() const override { return now_ < short_until; }
    [[nodiscard]] bool cancelled() const override { return now_ >= cancel_at; }

    run::Suite hidden;  ///< What the host of an unlisted suite finds.
    Instant short_until;
    Instant cancel_at = Instant::max();
    std::vector<Stay> stays;
    std::map<std::string, int> bodies;  ///< How often each has begun.
    std::size_t most_at_once = 0;
    [[nodiscard]] std::size_t alive() const { return open_.size(); }

private:
    /// False if the host ends in this test.
    bool play(std::size_t worker, const run::Suite& suite, std::size_t item, Instant& time);

    std::span<const run::Suite> suites_;
    Script script_;
    Instant now_ = dawn;
    std::multimap<Instant, run::News> future_;
    std::map<std::size_t, std::size_t> open_;  ///< The stay of each busy worker.
    std::map<std::string, int> visits_;
};

}  // namespace testtape::test
