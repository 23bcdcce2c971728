#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace testtape {

/// 100 ns: the finest unit that any source writes.
using Ticks = std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>;
using Instant = std::chrono::sys_time<Ticks>;

struct Field {
    std::string name;
    std::string value;
    bool operator==(const Field&) const = default;
};

/// What a provider knows and no neutral member holds. The kernel stores it and never looks inside.
struct Payload {
    std::string type;  ///< Chosen by the provider; empty when there is no payload.
    std::uint32_t version = 0;
    std::vector<Field> fields;
    std::string data;  ///< Any bytes.
    bool operator==(const Payload&) const = default;
};

// The numbers of every enum in the contracts are stored in tapes.

enum class Severity : std::uint8_t { note = 0, warning = 1, error = 2 };

}  // namespace testtape
