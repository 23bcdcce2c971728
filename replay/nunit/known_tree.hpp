#pragma once

#include <memory>

#include "replay/nunit/adapter_run.hpp"

namespace testtape::nunit {

/// The most of an assembly that the files about a run show.
struct KnownTree {
    const Tree* tree = nullptr;  ///< Null if they show no whole tree at all.
    bool whole = false;          ///< It is the assembly, and not only what Explore's filter let through.
    std::shared_ptr<const Tree> rebuilt;  ///< Owns `tree` if it was made from the results.
};

KnownTree known_tree(const AdapterRun& run);

/// The tests that have a result, in a run whose Explore had a filter. Null if the assembly has none.
std::shared_ptr<const Tree> tree_of_results(const Dump& dump);

}  // namespace testtape::nunit
