#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "engine/bisect/question.hpp"
#include "engine/run/hosts.hpp"
#include "engine/run/options.hpp"
#include "engine/run/scheduler.hpp"

namespace testtape::bisect {

/// Runs each trial in a new host, and holds the order in which the tests ran against the one that was meant.
class HostLab final : public Lab {
public:
    using Tick = std::function<void(const run::Progress&)>;

    /// The hosts know the suite as their first. All that is given must outlive the lab.
    HostLab(const run::Suite& suite, const Subject& subject, const run::Options& options, run::Hosts& hosts,
            Tick tick)
        : suite_(&suite), subject_(&subject), options_(&options), hosts_(&hosts), tick_(std::move(tick)) {}

    std::vector<Sighting> run(std::span<const Trial> trials) override;
    [[nodiscard]] std::size_t width(const Tests& tests) const override;

    /// The requests for these tests and then the subject.
    [[nodiscard]] std::vector<run::Leg> legs_of(Tests tests) const;

    [[nodiscard]] std::size_t hosts_started() const { return started_; }
    [[nodiscard]] const std::string& failure() const { return failure_; }    ///< The subject's last message.
    [[nodiscard]] const std::string& obstacle() const { return obstacle_; }  ///< Why it last got no result.

private:
    /// What has a request of its own, since the framework was seen to run others after the subject.
    enum class Apart : std::uint8_t { nothing, fixture, subject };

    struct Stay;

    Stay begin(const Trial& trial, std::size_t worker);
    void attend(std::vector<Stay>& stays);
    void hear(Stay& stay, run::News& news);
    void hear_subject(Stay& stay, const run::Resulted& resulted);
    [[nodiscard]] Fate fate_at_end(const Stay& stay, const run::Ended& ended);
    void end(Stay& stay, const run::Ended& ended);

    const run::Suite* suite_;
    const Subject* subject_;
    const run::Options* options_;
    run::Hosts* hosts_;
    Tick tick_;
    run::Progress progress_;
    Apart apart_ = Apart::nothing;
    std::size_t started_ = 0;
    std::string failure_;
    std::string obstacle_;
};

}  // namespace testtape::bisect
