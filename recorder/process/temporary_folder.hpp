#pragma once

#include <filesystem>
#include <string_view>

#include "recorder/process/interrupt.hpp"

namespace testtape {

/// A new folder that only this user can read. It goes with the object, also on Ctrl+C, so declare it before
/// the processes that use it.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    TemporaryFolder(TemporaryFolder&&) = delete;
    TemporaryFolder& operator=(TemporaryFolder&&) = delete;
    ~TemporaryFolder();

    /// Absolute, and without links.
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Makes a folder inside, unless it exists, and gives its path.
    std::filesystem::path make(const std::filesystem::path& folder);

    /// Writes a file inside, with the folders above it, and gives its path.
    std::filesystem::path write(const std::filesystem::path& file, std::string_view bytes);

private:
    InterruptGuard guard_;
    std::filesystem::path path_;
};

}  // namespace testtape
