#pragma once

#include <span>
#include <string>
#include <vector>

#include "replay/nunit/model/prediction.hpp"

// What the NUnit framework does when the adapter calls it.

namespace testtape::nunit {

/// The nodes that are built when PreFilter hands over these full names.
NodeSet load_only(const Tree& tree, std::span<const std::string> full_names, const Framework& framework);

/// The assembly and, from the top down, each child that passes.
NodeSet explore(const Tree& tree, const NodeSet& loaded, const Evaluator& filter);

std::vector<Verdict> run(const Tree& tree, const NodeSet& loaded, const Evaluator& filter,
                         const Framework& framework);

}  // namespace testtape::nunit
