#include "analyzers/diff/test_changes.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>

#include "analyzers/test_story.hpp"
#include "engine/store/namesakes.hpp"
#include "engine/support/text.hpp"

namespace testtape::diff {
namespace {

/// What became of a test, as far as two runs can both tell.
struct State {
    std::optional<bool> reported;
    std::optional<Outcome> outcome;
    std::optional<bool> executed;

    bool operator==(const State&) const = default;
    bool operator<(const State& other) const {
        return std::tie(reported, outcome, executed) <
               std::tie(other.reported, other.outcome, other.executed);
    }

    [[nodiscard]] bool fits(const State& other) const {
        const auto agree = [](const auto& a, const auto& b) { return !a || !b || *a == *b; };
        return agree(reported, other.reported) && agree(outcome, other.outcome) &&
               agree(executed, other.executed);
    }
};

/// The tests of one run that share a name. There are few states, however many the tests.
using Namesakes = std::map<State, std::vector<const TestCase*>>;

bool lists_all_failures(const Diagnosis& diagnosis) {
    const auto listed = std::ranges::count_if(diagnosis.run.tests, [](const TestCase& test) {
        return test.reported == true && test.outcome == Outcome::failed;
    });
    return diagnosis.completeness.failed_count == static_cast<std::size_t>(listed);
}

class Matcher {
public:
    explicit Matcher(RunComparison& runs)
        : runs_(&runs),
          from_inside_(runs.a->explainer && runs.b->explainer),
          // A run that broke off may have had results that were still on their way to the platform.
          reports_comparable_(!runs.a->explainer == !runs.b->explainer ||
                              (runs.a->explainer ? runs.a : runs.b)->run.complete),
          all_failures_{lists_all_failures(*runs.a), lists_all_failures(*runs.b)} {}

    /// A platform has one word for all that neither passed nor failed, and can only guess whether a body ran.
    [[nodiscard]] State state_of(const TestCase& test) const {
        State state{reports_comparable_ ? test.reported : std::nullopt, test.outcome, test.executed};
        if (from_inside_) return state;
        state.executed.reset();
        if (test.outcome == Outcome::other || (test.outcome == Outcome::not_run && test.reported != false))
            state.outcome = Outcome::skipped;
        return state;
    }

    void match(Namesakes& a, Namesakes& b) const {
        const auto alike = [&](const TestCase*, const TestCase*) { ++runs_->tests_alike; };
        const auto changed = [&](const TestCase* x, const TestCase* y) { runs_->tests.push_back({x, y}); };
        pair_off(a, b, std::equal_to(), alike);
        pair_off(a, b, std::mem_fn(&State::fits), alike);
        pair_off(a, b, [](const State&, const State&) { return true; }, changed);
        for (const auto& [state, tests] : a) {
            for (const TestCase* test : tests) {
                if (would_list(*runs_->b, all_failures_[1], *test)) changed(test, nullptr);
            }
        }
        for (const auto& [state, tests] : b) {
            for (const TestCase* test : tests) {
                if (would_list(*runs_->a, all_failures_[0], *test)) changed(nullptr, test);
            }
        }
    }

private:
    /// Reported tests go first, since every source knows those.
    static void pair_off(Namesakes& a, Namesakes& b, const auto& belong_together, const auto& take) {
        for (auto& [x, xs] : std::views::reverse(a)) {
            for (auto& [y, ys] : std::views::reverse(b)) {
                if (!belong_together(x, y)) continue;
                for (; !xs.empty() && !ys.empty(); xs.pop_back(), ys.pop_back()) take(xs.back(), ys.back());
            }
        }
    }

    /// Whether a run would list this test of the other run, had it fared the same.
    [[nodiscard]] bool would_list(const Diagnosis& run, bool all_failures, const TestCase& test) const {
        const Completeness& completeness = run.completeness;
        const Diagnosis& own = &run == runs_->a ? *runs_->b : *runs_->a;
        // An adapter that fails can report the assembly itself as a failed test, which its own record omits.
        if (!run.run.complete && !run.run.assembly.empty() && test.name.ends_with(run.run.assembly))
            return false;
        // A selection can name a test that the assembly lacks.
        if (completeness.assembly && (own.completeness.assembly || has_result(test))) return true;
        if (completeness.results && has_result(test)) return true;
        if (completeness.only_decided && test.outcome != Outcome::passed && test.outcome != Outcome::failed)
            return false;
        return reports_comparable_ && test.reported == true &&
               (completeness.reported || (all_failures && test.outcome == Outcome::failed));
    }

    RunComparison* runs_;
    bool from_inside_;
    bool reports_comparable_;
    std::array<bool, 2> all_failures_;
};

/// A test whose rows appear only at run time is listed as one in the run that leaves it out.
void mark_left_out(RunComparison& runs) {
    std::array<NameSet, 2> methods;
    for (const TestChange& change : runs.tests) {
        if (change.b == nullptr && is_left_out(*change.a)) methods[0].insert(change.name());
        if (change.a == nullptr && is_left_out(*change.b)) methods[1].insert(change.name());
    }
    for (TestChange& change : runs.tests) {
        const auto leaves_out = [&](const TestCase* test, const NameSet& own) {
            return test != nullptr ? is_left_out(*test) : own.contains(trim(without_case(change.name())));
        };
        change.left_out = leaves_out(change.a, methods[0]) || leaves_out(change.b, methods[1]);
    }
}

}  // namespace

bool is_left_out(const TestCase& test) { return test.asked == false && !has_result(test); }

bool has_result(const TestCase& test) {
    return test.reported == true || (test.outcome && test.outcome != Outcome::not_run);
}

void compare_tests(const CommonNames& names, RunComparison& runs) {
    const Matcher matcher(runs);
    const auto namesakes_at = [&](Places places, const Diagnosis& run) {
        Namesakes all;
        for (const std::size_t place : places) {
            const TestCase& test = run.run.tests[place];
            all[matcher.state_of(test)].push_back(&test);
        }
        return all;
    };
    for_each_key(names.keys_of(Side::a, runs.a->run.tests, &TestCase::name),
                 names.keys_of(Side::b, runs.b->run.tests, &TestCase::name), [&](Places in_a, Places in_b) {
                     Namesakes a = namesakes_at(in_a, *runs.a);
                     Namesakes b = namesakes_at(in_b, *runs.b);
                     matcher.match(a, b);
                 });
    mark_left_out(runs);
    std::ranges::stable_sort(runs.tests, {}, [](const TestChange& change) {
        return std::pair<TestChange::Kind, std::string_view>(change.kind(), change.name());
    });
}

}  // namespace testtape::diff
