#pragma once

#include <optional>
#include <string_view>

#include "recorder/mtp/node.hpp"

// The log shows a node as .NET prints it for a debugger, with names, messages and output unescaped.

namespace testtape::mtp {

/// Whether a record's text is about a node, whole or not.
bool is_update(std::string_view text);

/// Whether it ends as an update does.
bool is_whole_update(std::string_view text);

/// Nothing if it is not whole or names no node. The state is empty if the update has none.
std::optional<Node> parse_update(std::string_view text);

}  // namespace testtape::mtp
