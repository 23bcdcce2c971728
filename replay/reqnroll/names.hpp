#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/test.hpp"

namespace testtape::reqnroll {

/// What a result's names say of a generated test.
struct TestName {
    std::string type;  ///< With its namespace.
    std::string method;
    std::string shown;  ///< The name that has the arguments, if one has.
};

/// The type is empty unless it is named as a feature's class is.
TestName test_name_of(const Test& test);

/// The arguments at the end of a name. One that a runner has cut short ends in `\0`. They follow the first
/// bracket after `title`, which may have brackets of its own.
///
///   xUnit   Sell(n: "2", __pickleIndex: "4", exampleTags: [])
///   NUnit   Sell("2","4",null)
///   MSTest  Sell(2,4)
std::vector<std::string> arguments_in(std::string_view shown, std::string_view title);

/// Letters and digits alone, without case and accents. A title and the identifier that is made of it have the
/// same key. It serves to find candidates where there is no generated code, and never to predict a name.
std::string loose_key(std::string_view text);

}  // namespace testtape::reqnroll
