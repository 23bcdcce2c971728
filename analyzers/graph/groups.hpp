#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/store/test_run.hpp"

namespace testtape {

/// Tests that met the same fate. A graph draws these and no single tests, so its size is that of the call
/// chain.
struct TestGroup {
    enum class Tone : std::uint8_t { good, neutral, odd, bad };

    std::string_view title;
    Tone tone = Tone::neutral;
    std::vector<const TestCase*> tests;  ///< Failures first.
    std::size_t failures = 0;
};

/// By what was asked for and what ran. Each test is in one group, and no group is empty.
std::vector<TestGroup> groups_by_execution(const TestRun& run);

/// The tests that have a result, by whether it was reported.
std::vector<TestGroup> groups_by_reporting(const TestRun& run);

}  // namespace testtape
