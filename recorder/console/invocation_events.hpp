#pragma once

#include "engine/contracts/event.hpp"
#include "recorder/console/invocation.hpp"

namespace testtape::console {

/// Adds a session, with a run for each assembly that the invocation names.
void state_invocation(Invocation& invocation, SourceId source, EventSink& sink);

}  // namespace testtape::console
