#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/nunit/model/intent.hpp"

namespace testtape::nunit {

/// `dotnet test` on a project passes its filter through MSBuild, which drops quotes and cuts at `,` and `;`.
/// This is the text that gets through, and that nothing else reads as the same filter.
std::string for_msbuild(std::string_view filter);
bool survives_msbuild(std::string_view filter);

enum class Writing : std::uint8_t {
    by_full_names,  ///< Wherever the adapter's parser allows it.
    for_msbuild,    ///< By parts of a name, where the whole would not survive MSBuild.
};

/// A filter string under which the model runs the `wanted` test cases and no others, with the versions and
/// the settings of `request`.
std::optional<std::string> write_filter(const NodeSet& wanted, const Request& request, const Tree& tree,
                                        Writing writing);

/// `FullyQualifiedName=a|FullyQualifiedName=b`, as VSTest reads it.
std::string plain_filter(const NodeSet& wanted, const Tree& tree);

/// Whether the request runs the wanted tests that can run, and no others.
bool runs_exactly(const NodeSet& wanted, const Request& request, const Tree& tree);

/// The filter with its properties and values spelt as the adapter needs them.
std::string respelt(std::string_view filter, const Readings& readings, const Tree& tree);

}  // namespace testtape::nunit
