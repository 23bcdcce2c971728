#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

namespace testtape {

struct FileCloser {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// Gives `path` these bytes, or throws Error and leaves whatever was there. No reader sees a part of them.
void write_atomically(const std::filesystem::path& path, std::string_view bytes);

}  // namespace testtape
