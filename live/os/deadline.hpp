#pragma once

#include <chrono>

#include "engine/contracts/values.hpp"

namespace testtape {

inline Instant now() { return std::chrono::time_point_cast<Ticks>(std::chrono::system_clock::now()); }

using TimeLimit = std::chrono::milliseconds;

class Deadline {
public:
    explicit Deadline(TimeLimit limit) : end_(std::chrono::steady_clock::now() + limit) {}

    [[nodiscard]] bool passed() const { return std::chrono::steady_clock::now() >= end_; }

private:
    std::chrono::steady_clock::time_point end_;
};

/// A wait looks up this often, for a deadline or an interrupt.
inline constexpr TimeLimit wait_slice{20};

}  // namespace testtape
