#pragma once

#include <string_view>
#include <vector>

#include "engine/contracts/event.hpp"

// Adapters say what they do in messages, which are never translated. Console text, logs and TRX files all
// pass them on.

namespace testtape::platform {

/// Further names in group::run, which only messages give.
namespace announced {
inline constexpr std::string_view scope = "scope";      ///< `all`, or `selected` if Explore has a filter.
inline constexpr std::string_view matched = "matched";  ///< The test cases that Explore found,
inline constexpr std::string_view loaded = "loaded";    ///< and those of them that the adapter will list.
inline constexpr std::string_view discovery_method = "discovery-method";
inline constexpr std::string_view gave_up = "gave-up";  ///< The exception that ended an assembly's run.
inline constexpr std::string_view hung = "hung";        ///< The message with which --blame-hang ends a host.
inline constexpr std::string_view unplaced = "unplaced";  ///< Marks the record that unplaced_of gives.
}  // namespace announced

struct Announcement {
    std::string_view assembly;  ///< If the message names one.
    std::vector<Fact> facts;
};

/// Empty for any other message. It refers to `message`.
Announcement announcement_in(std::string_view message);

}  // namespace testtape::platform
