#pragma once

#include <filesystem>
#include <string>

#include "recorder/process/temporary_folder.hpp"

namespace testtape::python {

/// Writes the modules of shipped/ into a new folder inside, and gives its path. With `tapping`, each Python
/// that has the folder on its path reports the tests that it runs.
std::filesystem::path unpack_scripts(TemporaryFolder& folder, bool tapping);

/// Of our own environment; empty if it is not set.
std::string variable(const char* name);

/// A list such as PATH with one more entry in front.
std::string prepended(const std::filesystem::path& entry, const std::string& list);

}  // namespace testtape::python
