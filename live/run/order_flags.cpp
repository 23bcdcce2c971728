#include "live/run/order_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <random>
#include <utility>

#include "engine/support/text.hpp"
#include "engine/support/time.hpp"
#include "live/terminal.hpp"

namespace testtape {
namespace {

/// `90`, `90s`, `2m`, `1.5h` or `1m30s`.
Ticks budget_in(const std::string& text) {
    constexpr std::array<std::pair<std::string_view, int>, 6> units = {
        {{"", 1}, {"s", 1}, {"sec", 1}, {"m", 60}, {"min", 60}, {"h", 3600}}};
    constexpr Ticks longest = std::chrono::weeks(1);
    constexpr std::string_view digits = "0123456789.";
    Ticks sum{};
    std::string_view rest = text;
    while (!rest.empty() && sum <= longest) {
        const std::string_view number = rest.substr(0, rest.find_first_not_of(digits));
        const std::string_view name =
            rest.substr(number.size(), rest.substr(number.size()).find_first_of(digits));
        const auto unit = std::ranges::find(units, name, &std::pair<std::string_view, int>::first);
        const auto amount = parse_seconds(number);
        if (!amount || amount > longest || unit == units.end()) break;
        sum += *amount * unit->second;
        rest.remove_prefix(number.size() + name.size());
    }
    if (rest.empty() && sum > Ticks::zero() && sum <= longest) return sum;
    throw Error(
        fmt::format("--budget takes a time of up to a week, such as 90s, 2m or 1h30m, and not {}", text));
}

/// The word after --shuffle is a target if it is no number.
std::uint32_t seed_in(const std::string& word, std::vector<std::string>& targets) {
    constexpr std::uint32_t most = std::numeric_limits<std::uint32_t>::max();
    if (const auto seed = parse_integer(word); seed && *seed >= 0 && *seed <= most)
        return static_cast<std::uint32_t>(*seed);
    if (std::error_code ignored;
        !word.empty() && !std::filesystem::exists(word.substr(0, word.find("::")), ignored))
        throw Error(fmt::format("--shuffle takes a seed from 0 to {}, or none, and not {}", most, word));
    if (!word.empty()) targets.push_back(word);
    return std::random_device()() % 1'000'000U;
}

}  // namespace

void OrderFlags::declare(Flags& arguments) {
    arguments.option("--shuffle?", seed_,
                     "Run the tests in a random order; with a seed, in that order again");
    arguments.flag("--in-order", in_order_,
                   "Run the tests of --test in one host, in the order in which they are named");
    arguments.flag("--failures-first", failures_first_,
                   "Start with the tests that are the likeliest to fail");
    arguments.option("--budget", budget_, "Run the likeliest to fail that fit into this time, such as 2m");
}

void OrderFlags::apply(RunRequest& request) const {
    run::Options& options = request.options;
    if (budget_) options.budget = budget_in(*budget_);
    options.failures_first |= failures_first_ || budget_;
    options.in_order = in_order_;
    if (in_order_ && (seed_ || request.choice.names.empty()))
        throw Error(
            "--in-order takes its order from --test, as in --in-order --test A --test B, and no --shuffle");
    if (!seed_) return;
    options.shuffle = seed_in(*seed_, request.targets);
    tell(fmt::format("the tests are shuffled. To repeat this order: --shuffle {}", *options.shuffle));
}

}  // namespace testtape
