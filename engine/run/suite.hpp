#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/contracts/event.hpp"

// What the scheduler knows of tests. Start reading here; then driver.hpp, plan.hpp and scheduler.hpp.

namespace testtape::run {

/// What a test's author has said against running it beside others.
struct Bonds {
    /// Tests of one tie run in one host, one after another, as do those that share data or have an order.
    std::string tie;
    /// Tests of one sequence have an order. No other tie matters between machines, which share nothing.
    std::string sequence;
    bool alone = false;       ///< Nothing else of its suite may run meanwhile.
    bool splittable = false;  ///< Its fixture is known to share nothing between its tests.
    /// The tie that its fixture's own marks give it. Its tests may share a set-up, which a request repeats.
    std::string block;
};

/// The least that can be given to a host. It may turn out to have several rows of data, each with a result.
struct Item {
    Test test;  ///< Its id is unique in the suite.
    std::string fixture;
    Bonds bonds;
    std::string twin;                    ///< Tests with one value cannot be parted under any strategy.
    std::string lane;                    ///< Tests of different lanes cannot share a host.
    std::vector<std::string> resources;  ///< No two tests that have one may overlap, whatever their suites.

    std::string left_out;  ///< Why it is not asked for, as a clause; empty if it is.
    /// Why it counts as skipped without being given to a host; empty if it does not. If its state is
    /// on_request, the kernel lifts this when the test is asked for by itself.
    std::string withheld;
    std::string chosen_for;  ///< Why a change makes it run, as a clause.
    std::size_t shard = 0;   ///< From 1; 0 in a run that has none.

    std::optional<Ticks> expected;  ///< Its average in history.
    bool failed_lately = false;
    double risk = 0;       ///< From 0 to 1: how likely it is to fail now. See engine/run/priority.hpp.
    bool put_off = false;  ///< It is asked for, and the run has no time for it.

    [[nodiscard]] bool is_to_run() const { return left_out.empty() && withheld.empty() && !put_off; }
};

/// The items of one request to a host.
using Leg = std::vector<std::size_t>;

/// The order in which a framework runs the tests of a request, one at a time.
enum class Ordering : std::uint8_t {
    own,     ///< It cannot be told beforehand. A fixture stays together, and so does a block.
    listed,  ///< That of the suite's items, unless the tests declare another.
    asked,   ///< That of the request.
};

/// The tests that one kind of host can run, such as those of an assembly.
struct Suite {
    std::string path;     ///< As the user knows it.
    std::string variant;  ///< Tells apart builds of one suite, if there are several.
    std::string framework;
    std::string platform;
    std::string generation;  ///< The hash of its files; empty if that is unknown.
    std::string queue;       ///< The native command runs suites of one queue one after another.
    Ticks start_up{};        ///< About what a host costs before its first test.
    /// Each start and each result arrives before the host goes on, so that a crash loses none.
    bool prompt = true;
    /// The suite has a set-up or a clean-up of its own, which a host counts as part of its first or last
    /// test.
    bool sets_up_in_first_test = false;
    /// It has no items yet. Its first host runs whatever its own command would, and tells of each as Found.
    bool unlisted = false;
    bool has_reports = false;  ///< Its host writes a file, as of coverage, that is to have all the tests.
    Ordering ordering = Ordering::own;
    std::string one_leg_only;          ///< Why a host takes no second request, as a clause; empty if it does.
    std::vector<Leg> legs;             ///< The order that the user has asked for, if any.
    std::vector<std::string> remarks;  ///< For whoever reads the plan.
    std::vector<std::string> errors;   ///< What could not be listed. Each fails the run.
    std::vector<Item> items;
    std::vector<EventBody> statements;  ///< Whatever else its provider states of it.
};

}  // namespace testtape::run
