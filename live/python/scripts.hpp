#pragma once

#include <filesystem>
#include <string>

#include "live/os/child.hpp"
#include "live/os/temporary_folder.hpp"

namespace testtape::python {

/// Writes the modules of shipped/ into a new folder inside, and gives its path.
std::filesystem::path unpack_scripts(TemporaryFolder& folder);

/// Makes each Python that starts with these variables load them. They give back what is overridden here.
void lead_to_scripts(Variables& variables, const std::filesystem::path& scripts);

}  // namespace testtape::python
