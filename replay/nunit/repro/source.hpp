#pragma once

#include <string>

#include "replay/nunit/repro/sample.hpp"

namespace testtape::nunit {

struct TestSource {
    std::string text;
    bool needs_exact_attributes = false;  ///< Those of Exact.cs.
};

/// The C# from which NUnit builds the sample's tree.
TestSource write_tests(const Sample& sample, Gaps& gaps);

}  // namespace testtape::nunit
