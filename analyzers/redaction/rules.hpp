#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analyzers/redaction/masks.hpp"
#include "engine/contracts/event.hpp"

// Each event is built anew from the keys that schemas/ declares, so a member or a word that is added later
// stays out until it is declared.

namespace testtape::redaction {

/// What the declarations of a provider's keys cannot say, such as the syntax of its filters. Any function may
/// be null, and a provider need have no rules at all.
struct Rules {
    /// The ids of its providers, with blanks between.
    std::string providers;

    /// Takes the place of by_keys, which it calls for most events.
    std::optional<EventBody> (*redact)(const EventBody& body, const Rules& rules, Masks& masks) = nullptr;

    /// What stays of a text of the class Keep::message, or of a test's own message. It is not empty.
    std::string (*message)(std::string_view text, bool of_test, Masks& masks) = nullptr;

    /// Adds the properties of a test. Without it, categories stay.
    void (*complete_test)(const Test& original, Test& kept, Masks& masks) = nullptr;

    /// A new file name for a source whose name says something; nothing for any other.
    std::optional<std::string> (*file_name)(const Source& source, Masks& masks) = nullptr;
};

/// What the privacy classes of its keys let stay of an event. Nothing drops it.
std::optional<EventBody> by_keys(const EventBody& body, const Rules& rules, Masks& masks);

}  // namespace testtape::redaction
