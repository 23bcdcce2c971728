#pragma once

#include <cstdint>
#include <stop_token>

#include "engine/run/scheduler.hpp"
#include "engine/run/shards.hpp"
#include "live/origin/rerun.hpp"
#include "live/readers.hpp"
#include "live/run/choice.hpp"
#include "live/run/provider.hpp"

namespace testtape {

namespace impact {
class Affected;
}

/// With a job for each core.
run::Options default_options();

struct RunRequest {
    Readers readers;
    std::vector<std::string> targets;
    Choice choice;
    run::Options options = default_options();
    std::vector<Group> groups;
    Unseen unseen;
    std::optional<run::Shard> shard;
    std::vector<std::string> history;  ///< Inputs that take the place of the state folder's tapes.
    std::filesystem::path state;
    origin::Rerun rerun;
    bool in_place = false;
    bool will_run = false;          ///< As in run::Order.
    bool in_legs = false;           ///< Likewise, where the options do not tell.
    bool may_skip_listing = false;  ///< Nobody needs the ids that a listing gives its tests.
    std::uint64_t least_memory = std::uint64_t{256} << 20U;
};

/// Takes a request through discovery, selection and planning, and then carries it out.
class Coordinator {
public:
    /// Runs no test. The providers must outlive it. Throws Error.
    Coordinator(const RunProviders& providers, RunRequest request);
    Coordinator(const Coordinator&) = delete;
    Coordinator& operator=(const Coordinator&) = delete;
    Coordinator(Coordinator&&) = delete;
    Coordinator& operator=(Coordinator&&) = delete;
    ~Coordinator();

    [[nodiscard]] const std::vector<run::Suite>& suites() const { return suites_; }
    [[nodiscard]] const run::Plan& plan() const { return plan_; }
    [[nodiscard]] std::vector<const run::Driver*> drivers() const;  ///< One for each suite.

    /// As run::execute. Ctrl+C cancels it too.
    bool execute(run::Journal& journal, const std::stop_token& cancel,
                 const std::function<void(const run::Progress&)>& tick);

    /// After a run under the native strategy that took this long: says what spreading the tests would save,
    /// if that is much. It does so once for each state folder.
    void suggest_spreading(Ticks taken) const;

private:
    void open(const RunProviders& providers);
    void select();
    void tidy_up();

    RunRequest request_;
    run::Order order_;
    std::vector<RunProvider*> used_;
    std::vector<run::Suite> suites_;
    std::vector<std::unique_ptr<run::Driver>> drivers_;
    std::vector<std::shared_ptr<const impact::Code>> codes_;
    std::unique_ptr<impact::Affected> affected_;
    run::Plan plan_;
};

/// Makes the state folder, and keeps it out of version control. Throws Error.
void make_state_folder(const std::filesystem::path& state);

}  // namespace testtape
