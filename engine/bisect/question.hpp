#pragma once

#include <cstddef>
#include <string>

#include "engine/bisect/search.hpp"
#include "engine/run/suite.hpp"

namespace testtape::bisect {

/// The subject among the items of a suite, and what an earlier run shows of it.
struct Subject {
    std::size_t item = 0;
    std::string row;  ///< Its full name, if it is one of several that the item turns out to have.
    bool failed = false;
    bool crashed = false;
    bool shuffled = false;  ///< The order of the run was none that the framework would choose.
    Tests before;           ///< In its host.
    Tests others;           ///< Of the whole run.
};

/// The orders to try are that of the run, the suite's own, and one with all other tests first.
Question question_about(const Subject& subject, const run::Suite& suite);

}  // namespace testtape::bisect
