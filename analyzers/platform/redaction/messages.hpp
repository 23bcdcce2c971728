#pragma once

#include <string>
#include <string_view>

#include "analyzers/redaction/masks.hpp"

// Free text never stays. It gives way to the fixed phrases that an analysis looks for in it.

namespace testtape::platform {

/// Those phrases and the types of .NET's own exceptions. Unless it is a test's own message, also the tests on
/// its stack, or what an adapter announces, written anew.
std::string reduced_message(std::string_view text, bool of_test, redaction::Masks& masks);

}  // namespace testtape::platform
