#include <fmt/format.h>

#include "engine/support/compression.hpp"
#include "live/impact/log.hpp"
#include "live/impact/map.hpp"
#include "tests/fuzz/support.hpp"
#include "tests/fuzz/targets.hpp"

namespace testtape::fuzz {

void take_map(std::string_view input) {
    const bool is_log = take_choice(input, 2) == 1;
    allowing_refusal([&] {
        impact::Map map;
        map.units.read(take_until(input, '\f'));
        if (is_log) {
            const auto no_file = [](std::string_view /*path*/) { return std::optional<impact::UnitId>(); };
            impact::traces_in({input, input, input.size() / 2}, map.units, no_file, {});
            return;
        }
        Payload payload = map.payload();
        payload.data = compressed(input, 1);
        for (auto& [name, value] : payload.fields) {
            if (name == "size") value = std::to_string(input.size());
            if (name == "checksum") value = fmt::format("{:x}", impact::hash_of(input));
        }
        map.carry_over(impact::Map::of(payload));
        static_cast<void>(map.payload());
    });
}

}  // namespace testtape::fuzz
