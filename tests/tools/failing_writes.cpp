// A library for LD_PRELOAD, under which the calls that write below a folder start to fail.
//
//   FAIL_BELOW  The folder.
//   FAIL_AT     The first call to fail, from 1. One that has bytes writes half of them.
//   FAIL_WITH   EIO for that call alone, or ENOSPC for all from there on.
//   FAIL_MARK   A link that is made when a call has failed.

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>

namespace {

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// Children write as they always do.
[[gnu::constructor]] void leave_children_alone() { unsetenv("LD_PRELOAD"); }

bool fails(const std::filesystem::path& path) {
    static std::atomic<int> calls;
    if (path.empty() || !std::filesystem::absolute(path).string().starts_with(variable("FAIL_BELOW")))
        return false;
    const int past = ++calls - std::stoi(variable("FAIL_AT"));
    const bool is_full = variable("FAIL_WITH") == "ENOSPC";
    if (past < 0 || (past > 0 && !is_full)) return false;
    std::error_code ignored;
    std::filesystem::create_symlink(path, variable("FAIL_MARK"), ignored);
    errno = is_full ? ENOSPC : EIO;
    return true;
}

bool fails(int descriptor) {
    std::error_code ignored;
    const auto target = std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored);
    return target.is_absolute() && fails(target);  // A pipe has no path.
}

template <class Function>
Function* real(Function* /*ours*/, const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" {

FILE* fopen(const char* path, const char* mode) {
    return *mode != 'r' && fails(path) ? nullptr : real(fopen, "fopen")(path, mode);
}

size_t fwrite(const void* items, size_t size, size_t count, FILE* file) {
    if (!fails(fileno(file))) return real(fwrite, "fwrite")(items, size, count, file);
    const int reason = errno;
    const size_t written = real(fwrite, "fwrite")(items, size, count / 2, file);
    errno = reason;
    return written;
}

int fflush(FILE* file) { return file != nullptr && fails(fileno(file)) ? EOF : real(fflush, "fflush")(file); }

ssize_t pwrite64(int descriptor, const void* bytes, size_t size, off64_t at) {
    if (!fails(descriptor)) return real(pwrite64, "pwrite64")(descriptor, bytes, size, at);
    const int reason = errno;
    real(pwrite64, "pwrite64")(descriptor, bytes, size / 2, at);
    errno = reason;
    return -1;
}

int fsync(int descriptor) { return fails(descriptor) ? -1 : real(fsync, "fsync")(descriptor); }

int fdatasync(int descriptor) { return fails(descriptor) ? -1 : real(fdatasync, "fdatasync")(descriptor); }

int mkdir(const char* path, mode_t mode) noexcept {
    return fails(path) ? -1 : real(mkdir, "mkdir")(path, mode);
}

int rename(const char* from, const char* to) noexcept {
    return fails(to) ? -1 : real(rename, "rename")(from, to);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
