#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// The C# projects of live/dotnet/shipped, whose files are inside this program. `part` is a project's name.

namespace testtape::dotnet {

/// False if the program was built without the .NET SDK.
bool has_part(std::string_view part);

/// It changes with the files of any part.
std::string version_of_parts();

/// Writes the part's files to `folder`/`part`, unless they are there, and gives its assembly,
/// Testtape.`part`.dll. Throws Error, also if there is no such part.
std::filesystem::path unpack_part(std::string_view part, const std::filesystem::path& folder);

}  // namespace testtape::dotnet
