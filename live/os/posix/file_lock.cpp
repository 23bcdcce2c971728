#include "live/os/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

namespace testtape {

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

}  // namespace testtape
