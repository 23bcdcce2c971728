#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "replay/nunit/filters/expression.hpp"
#include "replay/nunit/releases.hpp"

// How the adapter reads VSTest's filter string. It has parsers of its own, which know no escapes but a few.

namespace testtape::nunit {

/// Throws SyntaxError where the adapter throws or hangs.
Expression translate(std::string_view filter, const Release& adapter);

/// The names in a filter that is nothing but `FullyQualifiedName=a|FullyQualifiedName=b`, as the adapter
/// reads them under Microsoft.Testing.Platform. Nothing for any other filter. Throws SyntaxError and
/// Unpredictable.
std::optional<std::vector<std::string>> names_in_filter(std::string_view filter, const Release& adapter);

/// A pattern that matches this text.
std::string as_pattern(std::string_view text);

/// The text that a pattern matches, if it is nothing but a text with its special characters escaped.
std::optional<std::string> literal_of(std::string_view pattern);

}  // namespace testtape::nunit
