#pragma once

#include <optional>
#include <string>

#include "analyzers/redaction/masks.hpp"
#include "engine/contracts/event.hpp"

namespace testtape::nunit {

/// Keeps a run setting that chooses tests, or that steers the run by a flag or a number.
std::optional<EventBody> redacted_setting(const Fact& setting, redaction::Masks& masks);

/// The version, if the fact is about NUnit's package or its adapter's.
std::optional<std::string> masked_package(const Fact& fact);

}  // namespace testtape::nunit
