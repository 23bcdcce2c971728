#include "live/impact/units.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <iterator>

#include "engine/contracts/error.hpp"
#include "engine/support/slices.hpp"

namespace testtape::impact {

void Units::read(std::string_view description) {
    constexpr std::uint64_t most_of_unit = 1U << 16U;
    std::vector<UnitId>* probes = nullptr;
    while (!description.empty()) {
        std::string_view line = take_line(description);
        if (line.ends_with('\r')) line.remove_suffix(1);
        if (skip(line, "#")) {
            probes = &(parts_[std::string(line)] = {});
            continue;
        }
        Unit unit{.hash = number_in(take_field(line), UINT64_MAX, 16)};
        unit.traits = static_cast<std::uint16_t>(number_in(take_field(line), UINT16_MAX));
        const std::uint64_t count = number_in(take_field(line), probes != nullptr ? most_of_unit : 0);
        unit.name = take_field(line);
        while (!line.empty()) unit.needs.emplace_back(take_field(line));
        const UnitId id = add(std::move(unit));
        if (probes != nullptr) probes->insert(probes->end(), count, id);
    }
}

UnitId Units::add(Unit unit) {
    std::ranges::replace_if(unit.name, [](char each) { return contains(blanks, {&each, 1}); }, ' ');
    const auto [known, is_new] = by_name_.try_emplace(unit.name, size());
    if (is_new) {
        all_.push_back(std::move(unit));
    } else {
        Unit& first = all_[known->second];
        first.hash = XXH3_64bits_withSeed(&unit.hash, sizeof unit.hash, first.hash);
        first.traits |= unit.traits;
        std::ranges::move(unit.needs, std::back_inserter(first.needs));
    }
    return known->second;
}

std::optional<UnitId> Units::find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found != by_name_.end() ? std::optional(found->second) : std::nullopt;
}

const std::vector<UnitId>* Units::part(std::string_view name) const {
    const auto found = parts_.find(name);
    return found != parts_.end() ? &found->second : nullptr;
}

std::string Units::text() const {
    std::string text;
    for (const Unit& unit : all_)
        fmt::format_to(std::back_inserter(text), "{:x}\t{}\t0\t{}\n", unit.hash, unit.traits, unit.name);
    return text;
}

void tidy(Reach& reach) {
    std::ranges::sort(reach);
    reach.erase(std::ranges::unique(reach).begin(), reach.end());
}

std::uint64_t hash_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::string_view take_field(std::string_view& line, char mark) {
    const std::string_view field = line.substr(0, line.find(mark));
    line.remove_prefix(std::min(field.size() + 1, line.size()));
    return field;
}

std::uint64_t number_in(std::string_view field, std::uint64_t most, int base) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), number, base);
    if (error == std::errc() && end == field.data() + field.size() && number <= most) return number;
    throw Error(fmt::format("'{}' stands where a number up to {} belongs", shortened(field, 20), most));
}

}  // namespace testtape::impact
