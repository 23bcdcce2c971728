#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <string>

#include "engine/run/driver.hpp"
#include "live/dotnet/run/harness.hpp"
#include "live/keepsake.hpp"

namespace testtape {

struct StagedAssembly;

/// NUnit's list of an assembly's tests, kept for the next run of the same build. A source of test cases can
/// read anything, so each run takes the list, and puts it back only if NUnit has loaded as many tests again.
class KeptListing {
public:
    KeptListing(const StagedAssembly& assembly, const run::Order& order);

    /// Does what a discovery would, and says what that cost. Nothing if no list is kept.
    std::optional<Ticks> replay(dotnet::Harness::Listing& listing);

    /// After a real one, while its dump is there.
    void note(const dotnet::Harness::Listing& listing, Ticks cost);

    /// After each host, with the folder of NUnit's result file. False if a kept list has proved wrong.
    bool confirm(const std::filesystem::path& results, bool has_all_results);

private:
    std::filesystem::path assembly_;
    std::optional<Keepsake> keepsake_;  ///< Nothing where no list may be kept.
    std::string bytes_;                 ///< A line for the cost, one for what the adapter said, and the dump.
    bool is_replayed_ = false;
    std::atomic<bool> is_judged_ = false;
};

}  // namespace testtape
