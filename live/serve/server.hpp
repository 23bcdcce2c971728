#pragma once

#include "live/serve/channel.hpp"
#include "live/serve/methods.hpp"

namespace testtape {

/// Speaks JSON-RPC 2.0 until `exit` or the end of input, and adds `initialize`, `shutdown` and the two ways
/// to cancel to the methods. No request is still at work when it returns.
void serve(Channel& channel, const Methods& methods);

}  // namespace testtape
