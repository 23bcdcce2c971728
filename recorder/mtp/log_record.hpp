#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/contracts/values.hpp"

namespace testtape::mtp {

/// One entry of the diagnostic log. Its text may span lines.
struct Record {
    std::optional<Instant> time;
    Ticks clock{};  ///< The time of day in UTC, which is all that a synchronous write states.
    std::string category;
    Severity severity = Severity::note;
    std::string text;
    std::uint32_t line = 0;

    /// Whether the platform's class of this name wrote it.
    [[nodiscard]] bool is_from(std::string_view name) const;

    [[nodiscard]] bool is_from_platform() const { return category.starts_with("Microsoft.Testing."); }
};

/// The record that a line begins, in either layout: `TIME CATEGORY LEVEL TEXT` or
/// `[CLOCK CATEGORY - LEVEL] TEXT`.
std::optional<Record> begin_record(std::string_view line);

}  // namespace testtape::mtp
