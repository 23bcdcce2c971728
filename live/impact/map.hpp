#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "engine/contracts/values.hpp"
#include "live/impact/units.hpp"

namespace testtape::impact {

/// What is known of one test.
struct Entry {
    static constexpr std::size_t most_changes = 10;

    std::size_t reach = 0;  ///< In Map::reaches.
    Instant time;           ///< Of the run that it last had a result in.
    /// Why it must run, as a clause. Empty only if it is known to pass, or to be skipped, in the map's build.
    std::string owed;
    std::vector<std::string>
        changes;  ///< The first few units that it depends on, and that have changed since.
};

/// What the tests of a suite depend on, in one build. A test that it lacks must run.
struct Map {
    std::string suite;
    Instant made;
    std::size_t shards = 1;  ///< Of the run that made it. The others have their own tests' entries.
    Units units;
    Reach shared;
    std::vector<Reach> reaches;
    std::map<std::uint64_t, Entry> entries;  ///< By the hash of a test's full name, which may hold a secret.

    /// Takes the entries of an earlier map that are newer than its own. Those that the differences between
    /// the two builds can reach become owed.
    void carry_over(const Map& earlier);

    [[nodiscard]] Payload payload() const;

    /// Throws Error for one that is damaged, or of another version.
    static Map of(const Payload& payload);

    /// Without reading all of it.
    static std::string suite_of(const Payload& payload);
    static Instant time_of(const Payload& payload);
};

}  // namespace testtape::impact
