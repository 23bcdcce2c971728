#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "recorder/python/messages.hpp"

namespace testtape::python {

/// What the JSON of one frame says; nothing if it is no payload. Members of the wrong type count as absent.
std::optional<std::vector<Message>> read_payload(std::string_view json);

}  // namespace testtape::python
