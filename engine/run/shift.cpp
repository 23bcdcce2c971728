#include "engine/run/shift.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/support/text.hpp"
#include "engine/support/time.hpp"

namespace testtape::run {

bool Shift::begin(std::size_t item, Instant now) {
    const bool again = in_rows == item || running.contains(item);
    if (!again) close_rows();
    running[item] = now;
    return !again;
}

void Shift::finish(std::size_t item, bool is_row, Instant now) {
    if (in_rows != item) close_rows();
    if (is_row) {
        running[item] = now;
        in_rows = item;
    } else {
        running.erase(item);
    }
}

void Shift::close_rows() {
    if (const auto item = std::exchange(in_rows, std::nullopt)) running.erase(*item);
}

bool Shift::is_overdue(Ticks limit, Ticks silence, Instant now) {
    for (const auto& [item, since] : running) {
        if (now - since >= limit) overdue.push_back(item);
    }
    fell_silent = running.empty() && now - heard >= silence;
    return fell_silent || !overdue.empty();
}

std::optional<std::string> Shift::slowness(const Suite& suite, Instant now) {
    constexpr Ticks slow = std::chrono::minutes(1);
    if (now < quiet_until) return std::nullopt;
    const auto oldest = std::ranges::min_element(running, {}, [](const auto& test) { return test.second; });
    const Instant since = oldest == running.end() ? heard : oldest->second;
    const Ticks lasted = now - since;
    quiet_until = lasted < slow ? since + slow : now + lasted;
    if (lasted < slow) return std::nullopt;
    if (oldest == running.end()) {
        return fmt::format("{} is slow: no test has started or ended for {:.0f} s", file_name(suite.path),
                           to_seconds(lasted));
    }
    return fmt::format("{} is slow: it has been running for {:.0f} s",
                       suite.items[oldest->first].test.full_name, to_seconds(lasted));
}

Leftovers Shift::leftovers() const {
    Leftovers left{.second_try = job.second_try};
    for (const std::size_t item : job.batch.items) {
        const bool is_running = running.contains(item);
        if (!is_running && failed.contains(item)) continue;
        left.unfinished.push_back(item);
        if (is_running) left.running.push_back(item);
        if (is_running && std::ranges::binary_search(overdue, item)) left.overdue.push_back(item);
    }
    left.progressed = left.unfinished.size() < job.batch.items.size();
    return left;
}

}  // namespace testtape::run
