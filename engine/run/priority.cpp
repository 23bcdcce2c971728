#include "engine/run/priority.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "engine/run/units.hpp"

namespace testtape::run {
namespace {

struct Claim {
    Suite* suite;
    Unit unit;
    double risk = 0;
};

std::vector<Claim> claims_of(std::span<Suite> suites) {
    std::vector<Claim> claims;
    for (Suite& suite : suites) {
        if (std::ranges::none_of(suite.items, [](const Item& item) { return item.expected.has_value(); }))
            continue;
        std::vector<std::size_t> items;
        for (std::size_t i = 0; i < suite.items.size(); ++i) {
            if (suite.items[i].is_to_run()) items.push_back(i);
        }
        for (Unit& unit : units_of(suite, items, inseparable)) {
            Claim& claim = claims.emplace_back(Claim{&suite, std::move(unit)});
            for (const std::size_t i : claim.unit.items)
                claim.risk = std::max(claim.risk, suite.items[i].risk);
        }
    }
    std::ranges::stable_sort(claims, {}, [](const Claim& c) { return std::pair(-c.risk, c.unit.expected); });
    return claims;
}

}  // namespace

void keep_budget(std::span<Suite> suites, const Options& options) {
    const std::vector<Claim> claims = claims_of(suites);
    const bool spreads = options.strategy == Strategy::smart || options.strategy == Strategy::full;
    const auto hosts = static_cast<std::int64_t>(spreads ? options.jobs : 1);
    const Ticks of_a_host = options.budget * 9 / 10;  // Tests vary.
    Ticks left = of_a_host * hosts;
    std::set<std::pair<const Suite*, bool>> started;  // The likeliest have hosts of their own.
    const auto put_off = [](const Claim& claim, bool is_off) {
        for (const std::size_t item : claim.unit.items) claim.suite->items[item].put_off = is_off;
    };
    for (const Claim& claim : claims) {
        const std::pair<const Suite*, bool> host(claim.suite, claim.risk >= risk::likely);
        const Ticks start_up = claim.suite->start_up;
        const Ticks cost = claim.unit.expected + (started.contains(host) ? Ticks() : start_up * hosts);
        const bool fits = cost <= left && claim.unit.expected + start_up <= of_a_host;
        put_off(claim, !fits);
        if (!fits) continue;
        left -= cost;
        started.insert(host);
    }
    if (started.empty() && !claims.empty())
        put_off(*std::ranges::min_element(claims, {}, [](const Claim& c) { return c.unit.expected; }), false);
}

}  // namespace testtape::run
