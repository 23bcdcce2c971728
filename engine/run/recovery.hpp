#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/run/driver.hpp"

// What to do about the tests that a host leaves without a result. A test is blamed for a crash only when it
// has crashed a host of its own.

namespace testtape::run {

struct Leftovers {
    std::vector<std::size_t> unfinished;  ///< In the suite's order.
    std::vector<std::size_t> running;     ///< Those of them that had begun.
    std::vector<std::size_t> overdue;     ///< Those for which the host was stopped.
    bool progressed = false;              ///< Some test of the batch has finished.
    bool second_try = false;              ///< The batch is the repeat of one that went wrong.
    bool hopeless = false;                ///< The suite's hosts keep ending before any test.
};

struct Recovery {
    struct Repeat {
        std::vector<std::size_t> items;
        bool second_try = false;
        bool suspect = false;  ///< It may yet explain the crash.
        std::string reason;
    };
    struct Failure {
        std::size_t item = 0;
        std::string_view label;
        std::string message;
    };

    std::vector<Repeat> repeats;
    std::vector<Failure> failures;
};

/// Each unfinished test is in one repeat, or is a failure.
Recovery recover(const Suite& suite, const Leftovers& left, const Ended& ended, Ticks timeout);

/// For a host that was to show `subjects` passing where they stand. Those that it has left unfinished fail.
Recovery fail_unchecked(const Leftovers& left, const std::set<std::size_t>& subjects, const Ended& ended);

}  // namespace testtape::run
