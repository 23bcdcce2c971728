#pragma once

#include <chrono>

namespace testtape {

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
