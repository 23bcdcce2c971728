#pragma once

#include <string>

#include "engine/run/suite.hpp"
#include "engine/store/observations.hpp"
#include "live/dotnet/run/marks.hpp"

// A platform's test cases as items of a suite.

namespace testtape {

/// As run::Resulted::row, for a result of the test case `found`.
std::string row_of(const Test& reported, const Test& found);

/// Gives the test case its class and method, if it lacks them. `number` counts from 1.
run::Item item_of(Test& test, std::size_t number);

/// Gives the items their bonds, and withholds the explicit ones.
void add_marks(run::Suite& suite, const dotnet::AssemblyMarks& marks);

}  // namespace testtape
