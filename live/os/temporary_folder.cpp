#include "live/os/temporary_folder.hpp"

#include <fmt/format.h>

#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <system_error>

#include "engine/support/log.hpp"
#include "live/os/file_writing.hpp"

#ifndef _WIN32
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace testtape {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view temporary_prefix = "testtape-";
constexpr const char* owner_file = ".testtape-owner";        ///< Locked by the process that made the folder.
constexpr const char* borrower_file = ".testtape-borrower";  ///< A process id, and when that process began.
constexpr const char* outside_file = ".testtape-outside";    ///< Paths, each with a zero byte after it.

/// Tells a process from a later one with its id. Empty if it has ended, or the system does not say.
std::string beginning_of(int process) {
    constexpr int fields_after_state = 19;
    std::ifstream file(fmt::format("/proc/{}/stat", process));
    std::string line;
    std::getline(file, line);
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    std::string field;
    if (!(fields >> field) || field == "Z" || field == "X") return "";
    for (int i = 0; i < fields_after_state; ++i) fields >> field;
    return field;
}

/// Nobody else can have put anything into such a folder, and it is no link.
bool is_own_private_folder([[maybe_unused]] const fs::path& folder) {
#ifdef _WIN32
    return true;
#else
    struct stat status{};
    return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
#endif
}

void remove_with_outside(const fs::path& folder) {
    std::error_code ignored;
    std::ifstream outside(folder / outside_file, std::ios::binary);
    for (std::string path; std::getline(outside, path, '\0') && !outside.eof();) fs::remove(path, ignored);
    outside.close();
    fs::remove_all(folder, ignored);
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
    std::error_code error;
    fs::path parent = fs::temp_directory_path(error);
    if (!error) parent = fs::canonical(parent, error);
    for (bool made = false; !error && !made;) {
        path_ = parent / fmt::format("{}{:08x}", temporary_prefix, std::random_device()());
        made = fs::create_directory(path_, error);
    }
    if (error) {
        throw Error(
            fmt::format("no temporary folder can be made: {}. Set TMPDIR to a folder that you can write",
                        error.message()));
    }
    fs::permissions(path_, fs::perms::owner_all, error);
    try {
        // Nobody may find the file before it is locked.
        owner_.emplace(path_ / "new");
        fs::rename(path_ / "new", path_ / owner_file, error);
    } catch (const Error&) {
        fs::remove(path_ / "new", error);  // Where there are no locks, no folder counts as abandoned.
    }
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
        if (folder.filename().string().starts_with(temporary_prefix) && is_own_private_folder(folder) &&
            fs::exists(folder / owner_file, ignored) && !is_in_use(folder)) {
            verbose("removing {}, which a killed testtape has left", folder.string());
            remove_with_outside(folder);
        }
    }
}

}  // namespace testtape
