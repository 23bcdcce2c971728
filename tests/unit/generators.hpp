#pragma once

#include <rapidcheck.h>

#include <string>
#include <vector>

#include "replay/nunit/filters/expression.hpp"
#include "replay/nunit/tree.hpp"

// Random trees and filters for property tests. They draw on few words, so that filters do match. RapidCheck
// prints its seed on a failure, and takes one from the variable RC_PARAMS.

namespace testtape::testing {

template <class T>
T one_of(const std::vector<T>& values) {
    return *rc::gen::elementOf(values);
}

/// From `low` to `high`, whatever the size of the test.
inline int between(int low, int high) { return *rc::gen::resize(100, rc::gen::inRange(low, high + 1)); }

inline std::string some_word() { return one_of<std::string>({"Oak", "Ash", "Elm", "Oa", "Yew"}); }

/// An assembly, namespaces, fixtures, methods and cases, with categories on all of them.
nunit::Tree some_tree(bool with_explicit);

nunit::Expression some_expression(int depth);

}  // namespace testtape::testing
