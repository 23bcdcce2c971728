#pragma once

#include <string>
#include <vector>

#include "engine/bisect/search.hpp"
#include "engine/contracts/values.hpp"

namespace testtape::order {

/// What `bisect` has found out.
struct Bisection {
    std::string test;
    std::string suite;
    bisect::Answer answer;
    std::vector<std::string> culprits;  ///< The names of those in the answer.
    std::string failure;                ///< The test's message.
    std::string obstacle;               ///< Why a trial gave no result, or an order could not be tried.
    std::string failing_command;        ///< Empty if none is known to show the failure,
    std::string passing_command;        ///< and this unless the test needs others.
    bool failed_before = false;         ///< In the evidence.
    bool had_other_hosts = false;       ///< There too.
    bool interrupted = false;
    std::size_t trials = 0;
    Ticks duration{};
};

/// Without `all`, a long list of tests is cut short.
std::string as_text(const Bisection& bisection, bool all);
std::string as_json(const Bisection& bisection);

}  // namespace testtape::order
