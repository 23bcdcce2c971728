#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/contracts/values.hpp"

// The parsers give nothing for text that they cannot hold exactly, so that the caller can keep it as text.

namespace testtape {

/// UTC, as `2026-03-01T09:15:02.5451387Z` or `2026-03-01 09:15:02Z`.
std::optional<Instant> parse_instant(std::string_view text);

/// The same, or with a zone such as `+02:00` or `+0200`. Digits finer than a tick are dropped. Nothing for
/// .NET's earliest date, which stands for a time that was never set.
std::optional<Instant> parse_zoned_instant(std::string_view text);

/// A .NET TimeSpan: `01:02:03.5`, or `2.01:02:03.5` with days.
std::optional<Ticks> parse_time_span(std::string_view text);

/// `09:15:02.545`. Any one character may separate the parts, as cultures differ.
std::optional<Ticks> parse_clock(std::string_view text);

/// `0.010281`.
std::optional<Ticks> parse_seconds(std::string_view text);

std::string format_instant(Instant instant);
std::string format_clock(Ticks clock);

inline double to_seconds(Ticks ticks) { return std::chrono::duration<double>(ticks).count(); }

}  // namespace testtape
