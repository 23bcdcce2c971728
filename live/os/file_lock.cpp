#include "live/os/file_lock.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "engine/contracts/error.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#endif

namespace testtape {
namespace {

[[noreturn]] void fail_to_lock(const std::filesystem::path& path, int code) {
    throw Error(fmt::format("{}: cannot be locked: {}", path.string(), std::system_category().message(code)));
}

}  // namespace

// The first constructor makes the object whole, so that the file is closed if take() throws.
FileLock::FileLock(const std::filesystem::path& path, Mode mode) : FileLock() { take(path, mode, true); }

std::optional<FileLock> FileLock::if_free(const std::filesystem::path& path) {
    FileLock lock;
    if (!lock.take(path, Mode::exclusive, false)) return std::nullopt;
    return lock;
}

FileLock::FileLock(FileLock&& other) noexcept : handle_(std::exchange(other.handle_, -1)) {}

FileLock& FileLock::operator=(FileLock&& other) noexcept {
    FileLock taken(std::move(other));
    std::swap(handle_, taken.handle_);
    return *this;
}

#ifdef _WIN32

bool FileLock::take(const std::filesystem::path& path, Mode mode, bool wait) {
    const HANDLE file = CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                    OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (file == INVALID_HANDLE_VALUE) fail_to_lock(path, static_cast<int>(GetLastError()));
    handle_ = reinterpret_cast<std::intptr_t>(file);
    const DWORD flags =
        (mode == Mode::exclusive ? LOCKFILE_EXCLUSIVE_LOCK : 0) | (wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY);
    OVERLAPPED start{};
    if (LockFileEx(file, flags, 0, 1, 0, &start)) return true;
    if (GetLastError() != ERROR_LOCK_VIOLATION) fail_to_lock(path, static_cast<int>(GetLastError()));
    return false;
}

FileLock::~FileLock() {
    if (handle_ == -1) return;
    UnlockFile(reinterpret_cast<HANDLE>(handle_), 0, 0, 1, 0);
    CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

#else

// The locks of fcntl, and so Boost's, belong to the process: its threads would not exclude each other.
bool FileLock::take(const std::filesystem::path& path, Mode mode, bool wait) {
    const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file == -1) fail_to_lock(path, errno);
    handle_ = file;
    while (flock(file, (mode == Mode::exclusive ? LOCK_EX : LOCK_SH) | (wait ? 0 : LOCK_NB)) != 0) {
        if (errno == EWOULDBLOCK) return false;
        if (errno != EINTR) fail_to_lock(path, errno);
    }
    return true;
}

FileLock::~FileLock() {
    if (handle_ == -1) return;
    // Closing alone would leave the lock to a child that is between fork and exec.
    flock(static_cast<int>(handle_), LOCK_UN);
    close(static_cast<int>(handle_));
}

#endif

}  // namespace testtape
