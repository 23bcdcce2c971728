#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "analyzers/redaction/masks.hpp"
#include "engine/contracts/event.hpp"

namespace testtape::redaction {

/// What may stay of a provider's events. Rules build each event anew from the parts that they know to be
/// safe, so a member or a word that is added later stays out until a rule lets it in.
struct Rules {
    /// The ids of its providers, with blanks between.
    std::string providers;

    /// A new file name for a source; nothing if its kind is not one of theirs.
    std::optional<std::string> (*file_name)(const Source& source, Masks& masks);

    /// Nothing drops the event.
    std::function<std::optional<EventBody>(const EventBody& body, Masks& masks)> redact;

    /// A Log::topic that means nothing, for the empty entry that keeps the time of a dropped event.
    std::string_view idle_topic;
};

/// Its ids, names and state.
Test bare_test(const Test& test, Masks& masks);

/// Its outcome and times.
Result bare_result(const Result& result, Masks& masks);

/// Counts an event that no rule keeps.
std::nullopt_t dropped(const EventBody& body, Masks& masks);

}  // namespace testtape::redaction
