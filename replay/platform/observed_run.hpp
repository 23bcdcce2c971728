#pragma once

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

#include "replay/platform/ending.hpp"
#include "replay/platform/roster.hpp"

namespace testtape::platform {

/// The steps that can be seen from the platform's side.
namespace step {
inline constexpr std::string_view run_tests = "RunTests";
inline constexpr std::string_view discover_tests = "DiscoverTests";
inline constexpr std::string_view explore = "Explore";
inline constexpr std::string_view engine_run = "EngineRun";
inline constexpr std::string_view test_output = "TestOutput";
}  // namespace step

/// What follows from an account.
struct ObservedRun {
    const Account* account = nullptr;
    End end;
    Roster roster;
    bool unfiltered = false;  ///< It is certain that every test was asked for.

    /// The results that reached the platform; nothing if the evidence does not say.
    [[nodiscard]] std::optional<std::size_t> results() const;

    [[nodiscard]] std::size_t count(const auto& predicate) const {
        const auto holds = [&](const Entry& entry) {
            return static_cast<bool>(std::invoke(predicate, entry));
        };
        return static_cast<std::size_t>(std::ranges::count_if(roster.entries, holds));
    }
};

/// `given` is what the adapter's own record shows, or else the assembly's tree. It refers to `account`.
ObservedRun observe(const Account& account, std::vector<TestCase> given);

/// For a run of which the adapter left no record.
TestRun to_test_run(const ObservedRun& run);

/// Adds the files, details and tests to what the adapter's record shows. Its tests were given to `observe`.
void complete(TestRun& recorded, const ObservedRun& run);

}  // namespace testtape::platform
