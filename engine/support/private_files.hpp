#pragma once

#include <filesystem>
#include <string_view>

namespace testtape {

/// As write_atomically, for what tests have written, such as a tape: at no moment can another user read it.
void write_privately(const std::filesystem::path& path, std::string_view bytes);

}  // namespace testtape
