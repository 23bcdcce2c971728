#pragma once

#include <optional>

#include "analyzers/redaction/masks.hpp"
#include "engine/contracts/event.hpp"

namespace testtape::platform {

/// For the events that dumps, logs and result files word alike: those of tests, totals and damage. Any other
/// is dropped.
std::optional<EventBody> redacted_common(const EventBody& body, redaction::Masks& masks);

}  // namespace testtape::platform
