#pragma once

#include <string>
#include <vector>

#include "replay/nunit/trace_fold.hpp"
#include "replay/platform/merging.hpp"

namespace testtape::nunit {

/// The files that are about one run.
struct Dossier {
    const Trace* trace = nullptr;
    const Trace* listing = nullptr;              ///< A discovery of the same assembly, if there is one.
    const Settings* settings = nullptr;          ///< Null if none were given.
    const Tree* whole_tree = nullptr;            ///< Of a predicted run: the tree that it was predicted from.
    std::vector<const Trace*> copies;            ///< Other files with less of the same run.
    std::vector<const Trace*> other_listings;    ///< Of the same assembly, at another time.
    const platform::Account* account = nullptr;  ///< What the platform's side shows of the run, if anything.
    const platform::Staleness* stale = nullptr;  ///< Set if the files beside the dump are of another run.
};

/// Gives each run the listing and the settings that are nearest to it, and counts copies of a run once. A
/// listing that belongs to no run is a run by itself. Adds to `notices` what it could not settle.
std::vector<Dossier> pair_up(const TraceFold& fold, std::vector<std::string>& notices);

/// The settings that are nearest to a file of a run that left no dump; null if there are none.
const Settings* settings_beside(const Source& file, const TraceFold& fold);

}  // namespace testtape::nunit
