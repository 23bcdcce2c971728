#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "engine/run/driver.hpp"
#include "engine/run/journal.hpp"
#include "engine/run/options.hpp"
#include "live/flags.hpp"
#include "live/run/config.hpp"

namespace testtape {

struct Report;

/// A provider, with its flags on the commands that run tests. cli/providers.cpp registers each.
class RunProvider : public run::Provider {
public:
    virtual void declare(Flags& arguments) = 0;

    /// Takes from testtape.toml what its flags have left open.
    virtual void complete(const RunDefaults& /*defaults*/) {}

    /// The targets in a folder, for a command that names none.
    [[nodiscard]] virtual std::vector<std::string> targets_in(const std::filesystem::path& folder) const = 0;

    /// The files that help to read a suite's results, and so belong in its tape.
    [[nodiscard]] virtual std::vector<std::string> companions_of(const run::Suite& /*suite*/) { return {}; }

    /// The arguments after `--`. One that has no use for them refuses to be opened.
    virtual void take_foreign(const std::vector<std::string>& /*words*/) {}

    /// What its flags require of a run.
    virtual void adjust(run::Options& /*options*/) const {}

    /// Adds what it has gathered over all hosts, when they have ended.
    virtual void conclude(run::Journal& /*journal*/) {}

    /// One of its flags that was given, and that no other provider has a use for; empty if there is none.
    [[nodiscard]] virtual std::string first_flag() const { return ""; }
    /// Whether `review` needs the output of tests that have passed.
    [[nodiscard]] virtual bool wants_output() const { return false; }
    /// Does what its flags ask of a finished run, before the summary. With `aside`, it keeps off standard
    /// output. False if they fail the run.
    virtual bool review(const Report& /*report*/, bool /*aside*/) { return true; }
    /// Lines to print after the summary, once.
    virtual std::string take_appendix() { return ""; }

    /// More runs are to come, as under --watch, so what it starts may stay for them.
    virtual void stay_warm() {}

    /// The files and folders that its suites were last built from, wherever they lie.
    [[nodiscard]] virtual std::set<std::string> inputs() const { return {}; }

    /// After a run, when its drivers are gone.
    virtual void tidy_up(const run::Order& /*order*/) {}
};

using RunProviders = std::vector<std::unique_ptr<RunProvider>>;

/// Throws Error for a flag of a provider that has none of the targets. No targets stand for this folder.
void refuse_idle_flags(const RunProviders& providers, std::vector<std::string> targets);

}  // namespace testtape
