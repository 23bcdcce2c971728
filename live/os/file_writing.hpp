#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "engine/support/files.hpp"

namespace testtape {

/// Gives `path` all that `produce` writes, or throws and leaves whatever was there. The pieces go to a draft
/// beside it, so no reader sees a part of them, and they are never all in memory.
void write_through_draft(const std::filesystem::path& path, const std::function<void(const Write&)>& produce);

/// The same for bytes that are at hand.
void write_atomically(const std::filesystem::path& path, std::string_view bytes);

/// The same for what tests have written, such as a tape: at no moment can another user read it.
void write_privately(const std::filesystem::path& path, std::string_view bytes);

}  // namespace testtape
