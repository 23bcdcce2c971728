#include "live/run/arrangement.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/contracts/error.hpp"
#include "engine/run/legs.hpp"
#include "engine/run/priority.hpp"
#include "engine/support/text.hpp"

namespace testtape {
namespace {

std::vector<run::Leg> in_named_order(const run::Suite& suite, const std::vector<std::string>& names) {
    std::vector<std::size_t> order;
    std::vector<bool> taken(suite.items.size());
    for (const std::string& name : names) {
        for (std::size_t i = 0; i < suite.items.size(); ++i) {
            if (taken[i] || !suite.items[i].is_to_run() || !goes_by(suite.items[i], name)) continue;
            taken[i] = true;
            order.push_back(i);
        }
    }
    return run::legs_in_order(suite, order);
}

}  // namespace

void arrange(std::span<run::Suite> suites, const Choice& choice, const run::Options& options) {
    for (run::Suite& suite : options.has_order() ? suites : suites.first(0)) {
        if (std::ranges::none_of(suite.items, &run::Item::is_to_run)) continue;
        suite.legs =
            options.shuffle ? run::shuffled(suite, *options.shuffle) : in_named_order(suite, choice.names);
        if (suite.legs.size() > 1 && !suite.one_leg_only.empty()) {
            throw Error(fmt::format("{}: its tests cannot be given another order, since {}",
                                    file_name(suite.path), suite.one_leg_only));
        }
    }
    if (options.budget != Ticks::zero()) run::keep_budget(suites, options);
}

}  // namespace testtape
