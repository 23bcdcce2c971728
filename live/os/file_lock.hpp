#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace testtape {

/// The operating system's lock on a file, which ends with the object or its process. Two locks in one
/// process exclude each other as those of two processes do, and child processes inherit none.
class FileLock {
public:
    enum class Mode : std::uint8_t { exclusive, shared };

    /// Waits for the lock. The file is made if it is missing, but not its folder. Throws Error.
    explicit FileLock(const std::filesystem::path& path, Mode mode = Mode::exclusive);

    /// An exclusive lock, or none if the file is held. Throws Error.
    static std::optional<FileLock> if_free(const std::filesystem::path& path);

    FileLock(FileLock&& other) noexcept;
    FileLock& operator=(FileLock&& other) noexcept;
    ~FileLock();

private:
    FileLock() = default;
    [[noreturn]] static void fail_to_lock(const std::filesystem::path& path, int code);
    bool take(const std::filesystem::path& path, Mode mode, bool wait);

    std::intptr_t handle_ = -1;
};

}  // namespace testtape
