#pragma once

#include <string>
#include <vector>

#include "replay/nunit/dump.hpp"
#include "replay/platform/merging.hpp"

namespace testtape::nunit {

/// The files that are about one run.
struct RunFiles {
    const Dump* dump = nullptr;
    const Dump* listing = nullptr;            ///< A discovery of the same assembly, if there is one.
    const Settings* settings = nullptr;       ///< Null if none were given.
    const Tree* whole_tree = nullptr;         ///< Of a predicted run: the tree that it was predicted from.
    std::vector<const Dump*> copies;          ///< Other files with less of the same run.
    std::vector<const Dump*> other_listings;  ///< Of the same assembly, at another time.
    const platform::RunSources* sources =
        nullptr;                                 ///< What the platform's side shows of the run, if anything.
    const platform::Staleness* stale = nullptr;  ///< Set if the files beside the dump are of another run.
};

/// Gives each run the listing and the settings that are nearest to it, and counts copies of a run once. A
/// listing that belongs to no run is a run by itself. Adds to `notices` what it could not settle.
std::vector<RunFiles> pair_up(const Dumps& files, std::vector<std::string>& notices);

/// The settings that are nearest to a file of a run that left no dump; null if there are none.
const Settings* settings_beside(const Source& file, const Dumps& files);

}  // namespace testtape::nunit
