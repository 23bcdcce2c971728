#include "live/os/file_lock.hpp"

#include "live/os/windows/api.hpp"

namespace testtape {

bool FileLock::take(const std::filesystem::path& path, Mode mode, bool wait) {
    HANDLE file = CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, windows::share_all, nullptr,
                              OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (file == INVALID_HANDLE_VALUE) fail_to_lock(path, windows::last_error().value());
    handle_ = reinterpret_cast<std::intptr_t>(file);
    const DWORD flags =
        (mode == Mode::exclusive ? LOCKFILE_EXCLUSIVE_LOCK : 0U) | (wait ? 0U : LOCKFILE_FAIL_IMMEDIATELY);
    OVERLAPPED start{};
    if (LockFileEx(file, flags, 0, 1, 0, &start) != 0) return true;
    if (GetLastError() != ERROR_LOCK_VIOLATION) fail_to_lock(path, windows::last_error().value());
    return false;
}

FileLock::~FileLock() {
    if (handle_ == -1) return;
    const windows::Handle file(windows::as_handle(handle_));
    UnlockFile(file.get(), 0, 0, 1, 0);
}

}  // namespace testtape
