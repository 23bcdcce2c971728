#pragma once

#include <string_view>

namespace testtape::dotnet {

/// Whether NuGet says that it lacks this version of a package. False also if it cannot be asked. Both must be
/// plain words.
bool is_missing(std::string_view package, std::string_view version);

}  // namespace testtape::dotnet
