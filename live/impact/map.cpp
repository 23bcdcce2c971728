#include "live/impact/map.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

#include "engine/contracts/error.hpp"
#include "engine/support/compression.hpp"
#include "engine/support/slices.hpp"
#include "schemas/impact.hpp"

// The data of the payload is compressed text in three sections, with an empty line after each: the units; the
// shared reach and then the others, as differences; and the entries.

namespace testtape::impact {
namespace {

/// It changes with the meaning of a map, as when more is traced.
constexpr std::uint32_t map_version = 1;
constexpr std::size_t largest_map = std::size_t{1} << 30U;

std::string_view field_of(const Payload& payload, std::string_view name) {
    const auto found = std::ranges::find(payload.fields, name, &Field::name);
    return found != payload.fields.end() ? std::string_view(found->value) : "";
}

std::string line_of(const Reach& reach) {
    std::string line = "=";
    UnitId last = 0;
    for (const UnitId unit : reach) {
        const fmt::format_int step(unit - std::exchange(last, unit));
        line.append(step.data(), step.size()) += ' ';
    }
    return line += '\n';
}

Reach reach_in(std::string_view line, UnitId units) {
    Reach reach;
    if (!skip(line, "=") || (units == 0 && !line.empty())) throw Error("a list of units is damaged");
    for (UnitId last = 0; !line.empty(); reach.push_back(last))
        last += static_cast<UnitId>(number_in(take_field(line, ' '), units - 1 - last));
    return reach;
}

Instant instant_in(std::string_view field) {
    return Instant(Ticks(static_cast<std::int64_t>(number_in(field, INT64_MAX / 2))));
}

}  // namespace

Payload Map::payload() const {
    std::string lists = line_of(shared);
    std::string rows;
    std::map<std::size_t, std::size_t> places;  // Of the reaches that are in use.
    for (const auto& [key, entry] : entries) {
        const auto [place, is_new] = places.try_emplace(entry.reach, places.size());
        if (is_new) lists += line_of(reaches[entry.reach]);
        fmt::format_to(std::back_inserter(rows), "{:x}\t{}\t{}\t{}\t{}\n", key, place->second,
                       entry.time.time_since_epoch().count(), entry.owed, fmt::join(entry.changes, "\t"));
    }
    const std::string text = fmt::format("{}\n{}\n{}\n", units.text(), lists, rows);
    return {.type = std::string(map_payload),
            .version = map_version,
            .fields = {{"suite", suite},
                       {"made", std::to_string(made.time_since_epoch().count())},
                       {"shards", std::to_string(shards)},
                       {"size", std::to_string(text.size())},
                       {"checksum", fmt::format("{:x}", hash_of(text))}},
            .data = compressed(text, 3)};
}

Map Map::of(const Payload& payload) {
    if (payload.version != map_version) throw Error("another version of testtape has made it");
    const std::string text = decompressed(payload.data, number_in(field_of(payload, "size"), largest_map));
    if (fmt::format("{:x}", hash_of(text)) != field_of(payload, "checksum"))
        throw Error("its checksum is wrong");
    Map map{.suite = suite_of(payload),
            .made = instant_in(field_of(payload, "made")),
            .shards = number_in(field_of(payload, "shards"), UINT16_MAX)};
    map.units.read(before(text, "\n\n"));
    std::string_view rest = after(text, "\n\n");
    map.shared = reach_in(take_line(rest), map.units.size());
    for (std::string_view line; !(line = take_line(rest)).empty();)
        map.reaches.push_back(reach_in(line, map.units.size()));
    for (std::string_view line; !(line = take_line(rest)).empty();) {
        Entry& entry = map.entries[number_in(take_field(line), UINT64_MAX, 16)];
        entry.reach = number_in(take_field(line), UINT32_MAX);
        if (entry.reach >= map.reaches.size()) throw Error("an entry has no list of units");
        entry.time = instant_in(take_field(line));
        entry.owed = take_field(line);
        while (!line.empty()) entry.changes.emplace_back(take_field(line));
    }
    return map;
}

std::string Map::suite_of(const Payload& payload) { return std::string(field_of(payload, "suite")); }

Instant Map::time_of(const Payload& payload) {
    return Instant(Ticks(parse_integer(field_of(payload, "made")).value_or(INT64_MAX)));
}

}  // namespace testtape::impact
