#include "engine/support/files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <random>
#include <system_error>

#include "engine/contracts/error.hpp"

#ifdef _WIN32
#include <io.h>
#else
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

std::error_code write_new(const fs::path& path, std::string_view bytes) {
    const File file(std::fopen(path.string().c_str(), "wbx"));
    const bool written = file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
                         std::fflush(file.get()) == 0 && reaches_disk(file.get());
    return written ? std::error_code() : std::error_code(errno, std::generic_category());
}

}  // namespace

void write_atomically(const fs::path& path, std::string_view bytes) {
    std::error_code error;
    if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
        throw Error(fmt::format("{}: cannot be written: it is not an ordinary file", path.string()));
    }
    const fs::path draft = path.parent_path() / fmt::format(".testtape-{:08x}", std::random_device()());
    error = write_new(draft, bytes);
    if (!error) fs::rename(draft, path, error);
    if (error) {
        std::error_code ignored;
        fs::remove(draft, ignored);
        throw Error(fmt::format("{}: cannot be written: {}", path.string(), error.message()));
    }
}

}  // namespace testtape
