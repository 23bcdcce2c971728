#pragma once

#include <string_view>

#include "schemas/run.hpp"

namespace testtape::origin {

/// The shell that a run was started in, by its name_of. It is left out for a POSIX shell, except on Windows.
inline constexpr std::string_view shell = keys::fact<run::group, "shell", Keep::words>;
inline constexpr std::string_view shell_names = keys::word<"posix pwsh powershell cmd">;

}  // namespace testtape::origin
