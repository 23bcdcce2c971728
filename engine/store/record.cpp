#include "engine/store/record.hpp"

#include <algorithm>

#include "schemas/run.hpp"

namespace testtape {

void widen(std::optional<Period>& period, const Period& more) {
    if (!period || (more.dated && !period->dated)) period = more;
    if (more.dated != period->dated) return;
    // Past midnight, a clock starts again.
    const Ticks shift = !more.dated && more.from + std::chrono::hours(12) < period->from
                            ? Ticks(std::chrono::days(1))
                            : Ticks();
    period->from = std::min(period->from, more.from + shift);
    period->to = std::max(period->to, more.to + shift);
}

std::optional<std::int64_t> StatedTotals::find(std::string_view name) const {
    const auto count = std::ranges::find(counts, name, &Count::name);
    return count != counts.end() ? std::optional(count->value) : std::nullopt;
}

const Stated* Record::fact(std::string_view group, std::string_view name) const {
    const Stated* own = facts.find(group, name);
    return own != nullptr ? own : session->facts.find(group, name);
}

const Stated* Record::fact(std::string_view name) const { return fact(run::group, name); }

const Stated* Record::filter(std::string_view stage) const {
    const Stated* own = filters.find(stage);
    return own != nullptr ? own : session->filters.find(stage);
}

const StatedStep* Record::step(std::string_view name, Edge edge) const {
    const auto stated = std::ranges::find_if(
        steps, [&](const StatedStep& each) { return each.name == name && each.edge == edge; });
    return stated != steps.end() ? &*stated : nullptr;
}

}  // namespace testtape
