#include "recorder/process/temporary_folder.hpp"

#include <fmt/format.h>

#include <random>
#include <system_error>

#include "engine/support/files.hpp"

namespace testtape {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder() {
    std::error_code error;
    fs::path parent = fs::temp_directory_path(error);
    if (!error) parent = fs::canonical(parent, error);
    for (bool made = false; !error && !made;) {
        path_ = parent / fmt::format("testtape-{:08x}", std::random_device()());
        made = fs::create_directory(path_, error);
    }
    if (error) {
        throw Error(
            fmt::format("no temporary folder can be made: {}. Set TMPDIR to a folder that you can write",
                        error.message()));
    }
    fs::permissions(path_, fs::perms::owner_all, error);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path TemporaryFolder::make(const fs::path& folder) {
    fs::path made = path_ / folder;
    std::error_code error;
    fs::create_directories(made, error);
    if (error) throw Error(fmt::format("{}: cannot be made: {}", made.string(), error.message()));
    return made;
}

fs::path TemporaryFolder::write(const fs::path& file, std::string_view bytes) {
    fs::path written = make(file.parent_path()) / file.filename();
    write_atomically(written, bytes);
    return written;
}

}  // namespace testtape
