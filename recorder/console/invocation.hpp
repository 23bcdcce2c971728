#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "recorder/console/entry.hpp"

namespace testtape::console {

/// What one command printed.
struct Invocation {
    std::optional<Entry> command;
    std::vector<Entry> entries;

    [[nodiscard]] std::size_t count(Kind kind) const;
    [[nodiscard]] bool has(Kind kind) const { return count(kind) > 0; }

    /// A solution has a runner for each project and target framework, and each module is its own.
    [[nodiscard]] std::size_t runners() const;

    /// `vstest` or `mtp`; empty if only an adapter speaks.
    [[nodiscard]] std::string_view platform() const;

    [[nodiscard]] bool is_listing() const;
};

/// Leaves out what lies between them, and disbelieves each line that the end of its run contradicts: the
/// platform passes on whatever a test prints, unmarked.
std::vector<Invocation> invocations_in(std::vector<Entry> entries);

}  // namespace testtape::console
