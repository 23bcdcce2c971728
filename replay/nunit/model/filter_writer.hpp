#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/nunit/model/intent.hpp"

namespace testtape::nunit {

/// A filter string under which the model runs the `wanted` test cases and no others, with the versions and
/// the settings of `request`. It works around the adapter's parser where a name cannot be written plainly.
std::optional<std::string> write_filter(const NodeSet& wanted, const Request& request, const Tree& tree);

/// `FullyQualifiedName=a|FullyQualifiedName=b`, as VSTest reads it.
std::string plain_filter(const NodeSet& wanted, const Tree& tree);

/// Whether the request runs the wanted tests that can run, and no others.
bool runs_exactly(const NodeSet& wanted, const Request& request, const Tree& tree);

/// The filter with its properties and values spelt as the adapter needs them.
std::string respelt(std::string_view filter, const Readings& readings, const Tree& tree);

}  // namespace testtape::nunit
