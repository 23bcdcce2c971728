#include "analyzers/filter_report.hpp"

#include <algorithm>

namespace testtape {

void FilterReport::add(const FilterReport& other) {
    if (text.empty()) {
        *this = other;
        return;
    }
    for (const Remark& remark : other.remarks) {
        const auto same = [&](const Remark& own) {
            return own.where == remark.where && own.severity == remark.severity;
        };
        if (std::ranges::none_of(remarks, same)) remarks.push_back(remark);
    }
    // Two adapters may parse one text differently, and then their counts do not add up.
    if (!std::ranges::equal(parse, other.parse, {}, &Row::text, &Row::text)) return;
    for (std::size_t row = 0; row < parse.size(); ++row) {
        auto& own = parse[row].matches;
        const auto& more = other.parse[row].matches;
        for (std::size_t column = 0; column < std::min(own.size(), more.size()); ++column) {
            own[column] =
                own[column] && more[column] ? std::optional(*own[column] + *more[column]) : std::nullopt;
        }
    }
}

}  // namespace testtape
