#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analyzers/redaction/masks.hpp"
#include "engine/contracts/event.hpp"

// Filters are renamed as text and never parsed and written again: their exact form is evidence, and many of
// those that matter cannot be parsed. Whatever is not known to be syntax is taken for a name.

namespace testtape::nunit {

std::string masked_filter_xml(std::string_view xml, redaction::Masks& masks);
std::string masked_where(std::string_view where, redaction::Masks& masks);

/// Nothing for a language that is neither NUnit's XML nor the filter string.
std::optional<EventBody> redacted_selection(const Selection& selection, redaction::Masks& masks);

}  // namespace testtape::nunit
