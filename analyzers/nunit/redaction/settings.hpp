#pragma once

#include <optional>

#include "analyzers/redaction/masks.hpp"
#include "engine/contracts/event.hpp"

namespace testtape::nunit {

/// Keeps a run setting that chooses tests, or that steers the run by a flag or a number.
std::optional<EventBody> redacted_setting(const Fact& setting, redaction::Masks& masks);

}  // namespace testtape::nunit
