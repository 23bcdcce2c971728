#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "engine/contracts/event.hpp"
#include "engine/support/text.hpp"
#include "recorder/results/records.hpp"

// A reader takes out of a node what its events hold, and keeps the rest, so that nothing is lost and nothing
// is stored twice. A `path` is like `failure/message`. The elements on it go too, once they are empty.

namespace testtape::results {

std::string take(pugi::xml_node node, const char* attribute);

/// The text of the element at `path`, or of the node itself for an empty path.
std::string take_text(pugi::xml_node node, const char* path);

/// Calls `take_item` for each child of the element at `path` that has this name.
void take_each(pugi::xml_node node, const char* path, const char* name,
               const std::function<void(pugi::xml_node)>& take_item);

/// Children that have the attributes `name` and `value`.
void take_fields(pugi::xml_node node, const char* path, const char* name, std::vector<Field>& fields);

/// States the attributes of a child as facts.
void take_facts(const Record& record, const char* child, std::string_view group, Report& report);

/// The children `failure` and `reason`, which NUnit and xUnit write alike.
void take_failure(pugi::xml_node node, Result& result);

// These leave a value that they cannot read in its place.

/// Only if it has a zone.
std::optional<Instant> take_instant(pugi::xml_node node, const char* attribute);
/// Seconds, or a .NET TimeSpan.
std::optional<Ticks> take_duration(pugi::xml_node node, const char* attribute);
Totals take_counts(pugi::xml_node node, std::initializer_list<const char*> names);

/// Removes the element at `path` if it is empty.
void prune(pugi::xml_node node, const char* path);

/// What is left in a test's node. It has no type if nothing is.
Payload rest_of(pugi::xml_node node);

/// The same with the node's name, for an Opaque event.
Payload named_rest_of(pugi::xml_node node);

/// Adds a part to a text, on a line of its own.
void add_line(std::string& text, std::string_view part);

}  // namespace testtape::results
