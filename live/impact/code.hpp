#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "engine/run/suite.hpp"
#include "live/impact/units.hpp"

namespace testtape::impact {

/// What a provider supplies so that tests can be chosen by the changes to a suite's code.
class Code {
public:
    std::string name;            ///< Of the suite, and the same on every machine.
    std::filesystem::path root;  ///< From root_above.

    /// Called at most once. Throws Error.
    std::function<Units()> describe;

    /// The names that a log may have for an item.
    std::function<std::vector<std::string>(const run::Item&)> keys_of;

    std::filesystem::path logs;  ///< Where its hosts write them, under Order::traces,
    std::string obstacle;        ///< or else why they write none, as a clause.

    /// Takes the probes out of the code, or puts them back, while no host runs. Only for units that
    /// `inspect`.
    std::function<void(bool)> set_probes;

    /// A host needs no second leg. After its last result it waits for the file `.again` beside its log, and
    /// repeats its tests in silence unless that is empty.
    bool repeats_itself = false;
};

/// The folder of the repository that has `path`; or else the current one, if that has it; or else `path`.
std::filesystem::path root_above(const std::filesystem::path& path);

/// Where providers keep what they have learned of builds. It exists once a run has been asked for a map.
inline std::filesystem::path cache_folder(const std::filesystem::path& state) { return state / "impact"; }

}  // namespace testtape::impact
