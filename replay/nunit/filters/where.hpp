#pragma once

#include <string>
#include <string_view>

#include "replay/nunit/filters/expression.hpp"
#include "replay/nunit/releases.hpp"

// The language of the `Where` setting, as the engine inside an adapter reads it:
//
//   cat == Smoke and (class =~ /Cart/ or !(method == 'Add item'))

namespace testtape::nunit {

/// Throws SyntaxError where the engine does.
Expression parse_where(std::string_view where, const Release& adapter);

/// The text that the engine reads as this value.
std::string quoted_for_where(std::string_view value);

/// The text that the engine reads as this expression.
std::string as_where(const Expression& expression);

}  // namespace testtape::nunit
