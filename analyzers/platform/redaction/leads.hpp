#pragma once

#include "analyzers/redaction/masks.hpp"
#include "engine/contracts/event.hpp"

// What is about to be dropped tells which users, machines, folders and parameter values to look for in the
// names of tests.

namespace testtape::platform {

void follow_leads(const Fact& fact, redaction::Masks& masks);
void follow_leads(const Payload& payload, redaction::Masks& masks);

}  // namespace testtape::platform
