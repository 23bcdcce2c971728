#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "engine/run/suite.hpp"

namespace testtape::run {

struct Shard {
    std::size_t number = 1;
    std::size_t of = 1;

    /// `2/3`. Throws Error.
    static Shard parse(std::string_view text);
    [[nodiscard]] std::string text() const;
};

/// A resource whose name starts so is one that each machine has for itself.
inline constexpr std::string_view local_resource = "for ";

/// Gives each test that is asked for its shard, and leaves out those of the others. Fixtures, groups and
/// sequences stay whole. It depends on names and expected times alone, and so is the same on every machine.
void keep_shard(std::span<Suite> suites, Shard shard);

}  // namespace testtape::run
