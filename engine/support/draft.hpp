#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace testtape {

/// Takes the next piece of a text. Throws Error if it cannot.
using Write = std::function<void(std::string_view)>;

/// Gives `path` all that `produce` writes, or throws and leaves whatever was there. The pieces go to a draft
/// beside it, so no reader sees a part of them, and they are never all in memory.
void write_through_draft(const std::filesystem::path& path, const std::function<void(const Write&)>& produce);

}  // namespace testtape
