#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/contracts/event.hpp"

namespace testtape {

/// An event's body as columns of the `events` table.
struct EventRow {
    std::string_view kind;
    std::optional<std::string> test_id;
    std::optional<std::string> name;  ///< Whatever names the event best,
    std::optional<std::string> text;  ///< and what it says.
    std::string data;                 ///< Every member that is not empty, as a JSON object.
};

EventRow row_of(const EventBody& body);

}  // namespace testtape
