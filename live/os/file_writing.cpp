#include "live/os/file_writing.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <random>
#include <system_error>

#include "engine/contracts/error.hpp"
#include "engine/support/log.hpp"
#include "live/os/disk.hpp"

namespace testtape {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& path, std::error_code error) {
    throw Error(fmt::format("{}: cannot be written: {}", path.string(), error.message()));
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
    File file = os::open(draft, is_private ? os::Open::make_private : os::Open::make);
    require(file != nullptr);
    try {
        produce([&](std::string_view bytes) {
            require(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size());
        });
        require(std::fflush(file.get()) == 0 && os::reaches_disk(file.get()));
        file.reset();
        os::rename(draft, path, error);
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
