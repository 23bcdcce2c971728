#include "analyzers/graph/groups.hpp"

#include <algorithm>
#include <span>

namespace testtape {
namespace {

using enum TestGroup::Tone;

struct Fate {
    std::string_view title;
    TestGroup::Tone tone;
    bool (*holds)(const TestCase&);
};

bool has_result(const TestCase& test) { return test.outcome && test.outcome != Outcome::not_run; }
bool has_failed(const TestCase* test) { return test->outcome == Outcome::failed; }

/// A test goes to the first fate that holds.
std::vector<TestGroup> grouped_by(const TestRun& run, std::initializer_list<Fate> fates) {
    std::vector<TestGroup> groups;
    for (const Fate& fate : fates) groups.push_back({fate.title, fate.tone});
    for (const TestCase& test : run.tests) {
        const auto* fate = std::ranges::find_if(fates, [&](const Fate& f) { return f.holds(test); });
        if (fate != fates.end())
            groups[static_cast<std::size_t>(fate - fates.begin())].tests.push_back(&test);
    }
    std::erase_if(groups, [](const TestGroup& group) { return group.tests.empty(); });
    for (TestGroup& group : groups) {
        group.failures = group.tests.size() - std::ranges::stable_partition(group.tests, has_failed).size();
    }
    return groups;
}

}  // namespace

std::vector<TestGroup> groups_by_execution(const TestRun& run) {
    using T = const TestCase&;
    return grouped_by(
        run,
        {
            {"asked for and run", good, [](T t) { return t.executed == true && t.asked == true; }},
            {"run, but not asked for", bad, [](T t) { return t.executed == true && t.asked == false; }},
            {"run", neutral, [](T t) { return t.executed == true; }},
            {"asked for, but dropped", odd,
             [](T t) { return t.asked == true && t.outcome == Outcome::not_run; }},
            {"with no result in the evidence", odd,
             [](T t) { return !t.executed && !has_result(t) && t.asked != false; }},
            {"skipped, or stopped by a set-up", neutral, has_result},
            {"not asked for, not run", neutral, [](T t) { return t.asked == false && t.executed == false; }},
            {"not asked for", neutral, [](T t) { return t.asked == false; }},
            {"not run", neutral, [](T) { return true; }},
        });
}

std::vector<TestGroup> groups_by_reporting(const TestRun& run) {
    using T = const TestCase&;
    return grouped_by(run,
                      {
                          {"reported", good, [](T t) { return t.reported == true; }},
                          {"never reported", bad, [](T t) { return t.reported == false && has_result(t); }},
                      });
}

}  // namespace testtape
