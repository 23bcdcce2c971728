#include "live/os/file_writing.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <random>
#include <system_error>

#include "engine/contracts/error.hpp"
#include "engine/support/log.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

namespace testtape {
namespace {

namespace fs = std::filesystem;

bool reaches_disk(std::FILE* file) {
#ifdef _WIN32
    return _commit(_fileno(file)) == 0;
#else
    return fsync(fileno(file)) == 0;
#endif
}

[[noreturn]] void fail_to_write(const fs::path& path, std::error_code error) {
    throw Error(fmt::format("{}: cannot be written: {}", path.string(), error.message()));
}

/// Null if it cannot be made, or exists. On Windows a file has the rights of its folder.
File new_file(const fs::path& path, [[maybe_unused]] bool is_private) {
#ifdef _WIN32
    return File(std::fopen(path.string().c_str(), "wbx"));
#else
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_private ? 0600 : 0666);
    return File(file == -1 ? nullptr : fdopen(file, "wb"));
#endif
}

void replace_by_draft(const fs::path& path, bool is_private,
                      const std::function<void(const Write&)>& produce) {
    std::error_code error;
    if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
        throw Error(fmt::format("{}: cannot be written: it is not an ordinary file", path.string()));
    }
    const auto require = [&](bool done) {
        if (!done) fail_to_write(path, {errno, std::generic_category()});
    };
    const fs::path draft = path.parent_path() / fmt::format(".testtape-{:08x}", std::random_device()());
    File file = new_file(draft, is_private);
    require(file != nullptr);
    try {
        produce([&](std::string_view bytes) {
            require(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size());
        });
        require(std::fflush(file.get()) == 0 && reaches_disk(file.get()));
        file.reset();
        fs::rename(draft, path, error);
        if (error) fail_to_write(path, error);
        verbose("wrote {}", path.string());
    } catch (...) {
        file.reset();
        fs::remove(draft, error);
        throw;
    }
}

}  // namespace

void write_through_draft(const fs::path& path, const std::function<void(const Write&)>& produce) {
    replace_by_draft(path, false, produce);
}

void write_privately(const fs::path& path, std::string_view bytes) {
    replace_by_draft(path, true, [&](const Write& write) { write(bytes); });
}

void write_atomically(const fs::path& path, std::string_view bytes) {
    write_through_draft(path, [&](const Write& write) { write(bytes); });
}

}  // namespace testtape
