#pragma once

#include <string>
#include <vector>

#include "replay/nunit/trace_fold.hpp"

namespace testtape::nunit {

/// The files that are about one run.
struct Dossier {
    const Trace* trace = nullptr;
    const Trace* listing = nullptr;      ///< A discovery of the same assembly, if there is one.
    const Settings* settings = nullptr;  ///< Null if none were given.
    const Tree* whole_tree = nullptr;    ///< Of a predicted run: the tree that it was predicted from.
};

/// Gives each run the listing and the settings that are nearest to it, and counts copies of a run once. A
/// listing that belongs to no run is a run by itself. Adds to `notices` what it could not settle.
std::vector<Dossier> pair_up(const TraceFold& fold, std::vector<std::string>& notices);

}  // namespace testtape::nunit
