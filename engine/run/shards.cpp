#include "engine/run/shards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "engine/contracts/error.hpp"
#include "engine/run/units.hpp"
#include "engine/support/text.hpp"

namespace testtape::run {

Shard Shard::parse(std::string_view text) {
    constexpr std::int64_t most = 10'000;
    const std::size_t slash = text.find('/');
    const std::int64_t number = parse_integer(text.substr(0, slash)).value_or(0);
    const std::int64_t of = slash != npos ? parse_integer(text.substr(slash + 1)).value_or(0) : 0;
    if (number < 1 || number > of || of > most)
        throw Error(fmt::format("a shard is K/N, with K from 1 to N and N up to {}, and not {}", most, text));
    return {static_cast<std::size_t>(number), static_cast<std::size_t>(of)};
}

std::string Shard::text() const { return fmt::format("{}/{}", number, of); }

void keep_shard(std::span<Suite> suites, Shard shard) {
    struct Share {
        Suite* suite;
        Unit unit;
        std::string_view first_name;
    };
    const auto bindings = [](const Item& item) {
        auto words = firm_bindings(item, false);
        std::erase_if(words, [](const std::string& word) {
            return word.starts_with(fmt::format("resource {}", local_resource));
        });
        if (!item.bonds.sequence.empty()) words.push_back("sequence " + item.bonds.sequence);
        words.push_back("fixture " + item.fixture);
        return words;
    };
    std::vector<Share> shares;
    for (Suite& suite : suites) {
        std::vector<std::size_t> asked;
        for (std::size_t i = 0; i < suite.items.size(); ++i) {
            if (suite.items[i].left_out.empty()) asked.push_back(i);
        }
        const auto fixture_of = [&](std::size_t i) -> std::string_view { return suite.items[i].fixture; };
        for (Unit& unit : units_of(suite, asked, bindings)) {
            const std::string_view first = fixture_of(std::ranges::min(unit.items, {}, fixture_of));
            shares.push_back({&suite, std::move(unit), first});
        }
    }
    std::ranges::stable_sort(shares, {}, [](const Share& share) {
        return std::tuple(file_name(share.suite->path), std::string_view(share.suite->variant),
                          share.first_name);
    });
    std::vector<Ticks> weights;
    weights.reserve(shares.size());
    for (const Share& share : shares) weights.push_back(share.unit.expected);
    const auto heap_of = deal(weights, shard.of);
    for (std::size_t i = 0; i < shares.size(); ++i) {
        for (const std::size_t index : shares[i].unit.items) {
            Item& item = shares[i].suite->items[index];
            item.shard = heap_of[i] + 1;
            if (item.shard != shard.number)
                item.left_out = fmt::format("it belongs to shard {}/{}", item.shard, shard.of);
        }
    }
}

}  // namespace testtape::run
