#include "live/os/file_lock.hpp"

#include <fmt/format.h>

#include <system_error>
#include <utility>

#include "engine/contracts/error.hpp"

namespace testtape {

void FileLock::fail_to_lock(const std::filesystem::path& path, int code) {
    throw Error(fmt::format("{}: cannot be locked: {}", path.string(), std::system_category().message(code)));
}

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

}  // namespace testtape
