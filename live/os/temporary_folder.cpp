#include "live/os/temporary_folder.hpp"

#include <fmt/format.h>

#include <fstream>
#include <random>
#include <string>
#include <system_error>

#include "engine/support/log.hpp"
#include "live/os/conventions.hpp"
#include "live/os/disk.hpp"
#include "live/os/file_writing.hpp"
#include "live/os/processes.hpp"

namespace testtape {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view temporary_prefix = "testtape-";
constexpr const char* owner_file = ".testtape-owner";        ///< Locked by the process that made the folder.
constexpr const char* borrower_file = ".testtape-borrower";  ///< A process id, and when that process began.
constexpr const char* outside_file = ".testtape-outside";    ///< Paths, each with a zero byte after it.

/// Empty if it has ended, or the system does not say.
std::string beginning_of(int process) { return ProcessFacts::of(process).value_or(ProcessFacts()).beginning; }

void remove_with_outside(const fs::path& folder) {
    std::error_code ignored;
    std::ifstream outside(folder / outside_file, std::ios::binary);
    for (std::string path; std::getline(outside, path, '\0') && !outside.eof();) fs::remove(path, ignored);
    outside.close();
    os::remove_all(folder, ignored);
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
    std::error_code error;
    const fs::path parent = os::temporary_place(error);
    for (bool made = false; !error && !made;) {
        path_ = parent / fmt::format("{}{:08x}", temporary_prefix, std::random_device()());
        made = os::make_private_folder(path_, error);
    }
    if (error) {
        throw Error(fmt::format("no temporary folder can be made: {}. Set {} to a folder that you can write",
                                error.message(), os::here.temporary_variable));
    }
    try {
        // Nobody may find the file before it is locked.
        owner_.emplace(path_ / "new");
        os::rename(path_ / "new", path_ / owner_file, error);
    } catch (const Error&) {
        fs::remove(path_ / "new", error);  // Where there are no locks, no folder counts as abandoned.
    }
}

TemporaryFolder::~TemporaryFolder() {
    owner_.reset();  // On Windows, an open file would keep its folder.
    std::error_code ignored;
    os::remove_all(path_, ignored);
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

void TemporaryFolder::lend_to(int process) const {
    std::ofstream(path_ / borrower_file) << process << ' ' << beginning_of(process);
}

void abandon_with(const fs::path& temporary_folder, const fs::path& outside) {
    std::ofstream(temporary_folder / outside_file, std::ios::binary | std::ios::app)
        << outside.string() << '\0';
}

bool is_in_use(const fs::path& temporary_folder) try {
    std::error_code ignored;
    if (!fs::exists(temporary_folder / owner_file, ignored)) return false;
    if (!FileLock::if_free(temporary_folder / owner_file)) return true;
    int process = 0;
    std::string beginning;
    std::ifstream(temporary_folder / borrower_file) >> process >> beginning;
    return !beginning.empty() && beginning_of(process) == beginning;
} catch (const Error&) {
    return true;
}

void remove_abandoned_folders() {
    std::error_code error;
    const fs::path parent = fs::temp_directory_path(error);
    for (fs::directory_iterator entry(parent, error), end; !error && entry != end; entry.increment(error)) {
        const fs::path& folder = entry->path();
        std::error_code ignored;
        if (folder.filename().string().starts_with(temporary_prefix) && os::is_own_private_folder(folder) &&
            fs::exists(folder / owner_file, ignored) && !is_in_use(folder)) {
            verbose("removing {}, which a killed testtape has left", folder.string());
            remove_with_outside(folder);
        }
    }
}

}  // namespace testtape
