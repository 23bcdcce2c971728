#pragma once

#include <string_view>

#include "schemas/keys.hpp"
#include "schemas/run.hpp"

/// The words for what changes have to do with tests, in a session of schemas/run.hpp. They are stored in
/// tapes, so none may change. All of them name the user's code, and so redaction drops them.
namespace testtape::impact {

/// Payload::type of the map of one suite. live/impact/map.hpp has its data.
inline constexpr std::string_view map_payload = keys::payload<"impact/map", Keep::nothing>;

/// Fact::name, of a session that is to have maps. It comes before any test.
inline constexpr std::string_view maps_fact = keys::fact<run::group, "maps", Keep::nothing>;

/// The value of run::fact::request where tests were left out because no change affects them.
inline constexpr std::string_view request_word = keys::word<"affected">;

/// Log::topic. The lines of the text are a clause, the path of a suite, and the ids of its tests.
namespace topic {
inline constexpr std::string_view chosen = keys::topic<"chosen", Keep::nothing>;
/// What those tests reach, and has changed since they last passed.
inline constexpr std::string_view changed = keys::topic<"changed", Keep::nothing>;
}  // namespace topic

}  // namespace testtape::impact
