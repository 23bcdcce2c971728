#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "live/os/file_lock.hpp"
#include "live/os/interrupt.hpp"

namespace testtape {

/// A new folder that only this user can read. It goes with the object, also on Ctrl+C, so declare it before
/// the processes that use it. If we are killed, it goes with the next remove_abandoned_folders.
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

    /// If we are killed, it stays for as long as this process runs.
    void lend_to(int process) const;

private:
    InterruptGuard guard_;
    std::filesystem::path path_;
    std::optional<FileLock> owner_;
};

/// Has a file outside a temporary folder, or an empty folder, go with it if it is abandoned. Any process may
/// call it. The path is absolute.
void abandon_with(const std::filesystem::path& temporary_folder, const std::filesystem::path& outside);

/// Whether it is a temporary folder whose owner lives, or a process that it was lent to.
bool is_in_use(const std::filesystem::path& temporary_folder);

/// Removes this user's temporary folders that are no longer in use.
void remove_abandoned_folders();

}  // namespace testtape
