#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "live/impact/units.hpp"

// A process writes NAME.log: records of a kind, a size and so many bytes. Numbers have 32 bits, the low byte
// first. It may also keep NAME.counts, which has for each probe the hits that are in no record yet.

namespace testtape::impact {

enum class RecordKind : std::uint8_t {
    part,         ///< The number of its probes, a tab and its name. They follow those of the earlier parts.
    hits,         ///< Pairs of a probe and its count,
    shared_hits,  ///< and those of work that is done once for all tests.
    begin,        ///< A test's key, a tab, and its family: the tests that may share their set-up.
    end,          ///< The key.
    set_up,       ///< That of the next test's family begins.
    file,         ///< 1 if it is read for all tests and else 0, a tab, and its path.
    holds,        ///< A word for an object. All tests that hold it depend on what any of them reaches.
    uses,         ///< The key of a fixture that the running test takes, and that has its own begin and end.
};

/// How often a probe, or the reading of a file, was hit. The probe tells apart those of one unit.
struct Hit {
    UnitId unit = 0;
    std::uint32_t probe = 0;
    std::uint32_t count = 0;

    bool operator==(const Hit&) const = default;
};
using Hits = std::vector<Hit>;

struct HostLog {
    std::string_view records;
    std::string_view counts;
    std::size_t second_pass = npos;  ///< Where the records of the same tests begin again.
};

/// What the tests of one process depend on.
struct Traces {
    TextMap<Reach> tests;  ///< By key.
    Reach shared;          ///< What any test may depend on: one-time work, and the set-up of all.
    Reach between;         ///< What ran outside the tests, and so may have decided to skip one.
    Hits before;           ///< What ran before the first set-up. It is all that a process without tests has.
};

/// Gives the unit for a path, if it counts.
using FileUnits = std::function<std::optional<UnitId>(std::string_view path)>;

/// `listing` has the hits of the processes that listed the tests. A last record that is cut short is passed
/// over. Throws Error for a log of another build, or a damaged one.
Traces traces_in(const HostLog& log, const Units& units, const FileUnits& file_units, const Hits& listing);

/// How many the process has had.
std::size_t probes_in(std::string_view records);

/// Whether it has a test of one of these keys, which are in order.
bool has_test_of(std::string_view records, const std::vector<std::string>& keys);

}  // namespace testtape::impact
