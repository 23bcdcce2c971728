#pragma once

#include <string_view>

// The envelope of an assembly: ECMA-335 II.25.

namespace testtape::dotnet::metadata {

/// The part of the file that is its metadata. Throws Error.
std::string_view metadata_in(std::string_view file);

}  // namespace testtape::dotnet::metadata
