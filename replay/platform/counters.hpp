#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/support/text.hpp"
#include "replay/platform/records.hpp"

namespace testtape::platform {

/// A number of results in a file, and the numbers that its writer may have counted for them.
struct Tally {
    explicit Tally(std::int64_t results) : listed(results), least(results), most(results) {}

    // A number below 0 changes nothing.
    [[nodiscard]] Tally or_fewer(std::int64_t by) const {
        Tally wider = *this;
        wider.least -= std::max<std::int64_t>(by, 0);
        return wider;
    }

    [[nodiscard]] Tally or_more(std::int64_t by) const {
        Tally wider = *this;
        wider.most += std::max<std::int64_t>(by, 0);
        return wider;
    }

    /// For a kind of result that a writer counts either in full or not at all.
    [[nodiscard]] Tally or_without(std::int64_t results) const {
        Tally wider = *this;
        for (const std::int64_t others : left_out) wider.left_out.push_back(others + results);
        return wider;
    }

    [[nodiscard]] bool admits(std::int64_t stated) const {
        return std::ranges::any_of(left_out, [&](std::int64_t results) {
            return stated + results >= least && stated + results <= most;
        });
    }

    std::int64_t listed;
    std::int64_t least;
    std::int64_t most;
    std::vector<std::int64_t> left_out{0};
};

/// Holds the counters of one summary against tallies, and adds the first contradiction to `found`. Others
/// mostly follow from it.
class Counters {
public:
    using Names = std::initializer_list<std::string_view>;

    /// `owner` starts the phrase.
    Counters(const StatedTotals& totals, std::string owner, std::vector<Stated>& found)
        : totals_(&totals), owner_(std::move(owner)), found_(&found) {}

    /// Nothing if the summary has none of them. Some writers put -1 for a number that they do not know.
    [[nodiscard]] std::optional<std::int64_t> sum(Names names) const {
        constexpr std::int64_t beyond_any_file = std::int64_t{1} << 48U;  // Sums must not overflow.
        std::optional<std::int64_t> sum;
        for (const std::string_view name : names) {
            const auto value = totals_->find(name);
            if (value && *value >= 0) sum = sum.value_or(0) + std::min(*value, beyond_any_file);
        }
        return sum;
    }

    void check(std::string_view noun, Names names, const Tally& tally) {
        const auto stated = sum(names);
        if (contradicted_ || !stated || tally.admits(*stated)) return;
        contradicted_ = true;
        found_->push_back({fmt::format("{} counts {}, and lists {}", owner_,
                                       counted(static_cast<std::size_t>(*stated), noun),
                                       grouped(static_cast<std::size_t>(tally.listed))),
                           totals_->line});
    }

private:
    const StatedTotals* totals_;
    std::string owner_;
    std::vector<Stated>* found_;
    bool contradicted_ = false;
};

}  // namespace testtape::platform
