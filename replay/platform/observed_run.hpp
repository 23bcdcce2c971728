#pragma once

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

#include "engine/store/matcher.hpp"
#include "engine/store/test_run.hpp"
#include "replay/platform/ending.hpp"

namespace testtape::platform {

/// The steps that can be seen from the platform's side.
namespace step {
inline constexpr std::string_view run_tests = "RunTests";
inline constexpr std::string_view discover_tests = "DiscoverTests";
inline constexpr std::string_view explore = "Explore";
inline constexpr std::string_view engine_run = "EngineRun";
inline constexpr std::string_view test_output = "TestOutput";
}  // namespace step

using TestCases = std::vector<const TestCase*>;

template <class Name>
std::vector<Name> names_of(const TestCases& tests) {
    std::vector<Name> names;
    names.reserve(tests.size());
    for (const TestCase* test : tests) names.emplace_back(test->name);
    return names;
}

/// What follows from the sources of a run.
struct ObservedRun {
    const RunSources* sources = nullptr;
    End end;
    std::vector<TestCase> tests;  ///< Each once, from all its sources.
    Shown shown;
    bool all_starts = false;  ///< A source notes each start as it happens.
    bool unfiltered = false;  ///< It is certain that every test was asked for.

    /// The results that reached the platform; nothing if the evidence does not say.
    [[nodiscard]] std::optional<std::size_t> results() const;

    [[nodiscard]] TestCases tests_where(const auto& holds) const {
        TestCases found;
        for (const TestCase& test : tests) {
            if (holds(test)) found.push_back(&test);
        }
        return found;
    }

    [[nodiscard]] std::size_t count(const auto& predicate) const {
        const auto holds = [&](const TestCase& test) {
            return static_cast<bool>(std::invoke(predicate, test));
        };
        return static_cast<std::size_t>(std::ranges::count_if(tests, holds));
    }
};

/// `given` is what the adapter's own record shows, or else the assembly's tree. It refers to `sources`.
ObservedRun observe(const RunSources& sources, std::vector<TestCase> given);

/// For a run of which the adapter left no record.
TestRun to_test_run(const ObservedRun& run);

/// Adds the files and details to what the adapter's record shows.
void complete(TestRun& recorded, const ObservedRun& run);

}  // namespace testtape::platform
