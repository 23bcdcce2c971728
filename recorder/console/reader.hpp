#pragma once

#include "recorder/format.hpp"

namespace testtape::console {

/// What `dotnet test`, `dotnet vstest`, a test application or Visual Studio printed, as people save it.
Format text_format();

}  // namespace testtape::console
