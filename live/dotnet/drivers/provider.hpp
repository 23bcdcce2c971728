#pragma once

#include <memory>

#include "live/run/provider.hpp"

namespace testtape {

/// For NUnit, xUnit, MSTest and TUnit, under VSTest and Microsoft.Testing.Platform.
std::unique_ptr<RunProvider> make_dotnet_provider();

}  // namespace testtape
