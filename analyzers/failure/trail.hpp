#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "analyzers/failure/checkout.hpp"
#include "analyzers/failure/frames.hpp"

namespace testtape {
struct TestCase;
}

namespace testtape::failure {

/// The way of a failure through the user's own code.
struct Trail {
    std::vector<Frame> frames;  ///< The innermost first. Empty if nothing tells.
    std::size_t in_test = 0;    ///< The one in the test itself, and not in a helper or the code under test.
    bool at_hand = false;       ///< The checkout has their files, and has named them.

    // Both are null without frames.
    [[nodiscard]] const Frame* first() const { return frames.empty() ? nullptr : &frames.front(); }
    [[nodiscard]] const Frame* test() const { return frames.empty() ? nullptr : &frames[in_test]; }
};

/// Where the framework says that a test is written; empty if it does not.
Frame declaration_of(const TestCase& test);

/// The one routine that finds the user's frames in the stack of a test, which has this full name. Where the
/// stack has none, it gives `declared`.
Trail trail_of(std::string_view test, std::string_view stack, const Frame& declared,
               const Checkout& checkout);

}  // namespace testtape::failure
