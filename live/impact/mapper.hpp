#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <set>
#include <shared_mutex>
#include <string_view>

#include "engine/run/driver.hpp"
#include "live/impact/code.hpp"
#include "live/impact/log.hpp"
#include "live/impact/map.hpp"

namespace testtape::impact {

/// Runs the tests of a suite through its own driver, and gives the map what they have shown. A host whose
/// tests reach code that they did not before repeats them, to show which work is done only once.
class Mapper final : public run::Driver {
public:
    using Tell = std::function<void(std::string_view)>;

    /// All four must outlive it. Unless it `traces`, it only notes failures.
    Mapper(const run::Driver& inner, const run::Suite& suite, const Code& code, Map& map, bool traces,
           Tell tell);

    [[nodiscard]] run::Ended run(const run::Assignment& work, const run::Report& report,
                                 const std::stop_token& stop) const override;

    /// When all hosts have ended. Until then, the map may claim too much.
    void finish();

    /// The items that have failed, or that a host has left without a result.
    [[nodiscard]] const std::set<std::size_t>& troubled() const { return troubled_; }

private:
    class Host;

    [[nodiscard]] Traces traces_of(const std::filesystem::path& log, std::size_t second_pass) const;
    [[nodiscard]] std::vector<std::filesystem::path> unclaimed_logs() const;

    const run::Driver* inner_;
    const run::Suite* suite_;
    const Code* code_;
    Map* map_;
    bool traces_;
    Tell tell_;
    std::filesystem::file_time_type began_ = std::filesystem::file_time_type::clock::now();
    Hits listing_;
    bool is_inspected_ = false;              ///< Some unit `inspects`.
    mutable std::shared_mutex with_probes_;  ///< Each host shares it, unless it must have none.

    mutable std::mutex mutex_;  ///< For the map, and for all below.
    mutable std::set<std::filesystem::path> claimed_;
    mutable std::set<std::size_t> troubled_;
    mutable std::set<std::uint64_t> repeated_;  ///< The entries that rest on two passes of this run,
    mutable Reach shared_;                      ///< and what its hosts have shown to be shared.
};

}  // namespace testtape::impact
