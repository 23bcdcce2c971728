#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/run/hosts.hpp"
#include "engine/run/journal.hpp"

namespace testtape::run {

/// It counts items, and not their rows.
struct Progress {
    std::size_t total = 0;
    bool total_grows = false;  ///< An unlisted suite has yet to end.
    std::size_t completed = 0;
    std::size_t passed = 0;
    std::size_t failed = 0;
    std::size_t faults = 0;            ///< Whatever else fails the run. It is whole only in the last tick.
    std::string_view current;          ///< The test that began last.
    std::vector<std::string> notices;  ///< For whoever waits. Each is in one tick.
};

/// Carries out a plan, on the caller's thread, and adds the suites and all that happens to the journal. No
/// host is left when it returns. It calls `tick` after each piece of news, and ten times a second without
/// any. An unlisted suite gets its items, with the times that they took. Returns false if it was cancelled,
/// or stopped at a failure.
bool execute(std::span<Suite> suites, const Plan& plan, const Options& options, Hosts& hosts,
             Journal& journal, const std::function<void(const Progress&)>& tick);

}  // namespace testtape::run
