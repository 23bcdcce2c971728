#include "live/os/disk.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace testtape {
namespace {

std::optional<FileMark> mark_of(const struct stat& status) {
    if (!S_ISREG(status.st_mode)) return std::nullopt;
    return FileMark{status.st_ino, static_cast<std::uint64_t>(status.st_size)};
}

}  // namespace

std::optional<FileMark> FileMark::of(const std::filesystem::path& file) {
    struct stat status{};
    return stat(file.c_str(), &status) == 0 ? mark_of(status) : std::nullopt;
}

std::optional<FileMark> FileMark::of(std::FILE* file) {
    struct stat status{};
    return fstat(fileno(file), &status) == 0 ? mark_of(status) : std::nullopt;
}

}  // namespace testtape

namespace testtape::os {

namespace fs = std::filesystem;

File open(const fs::path& file, Open how) {
    if (how == Open::read || how == Open::append)
        return File(std::fopen(file.c_str(), how == Open::read ? "rbe" : "abe"));
    const int made =
        ::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, how == Open::make ? 0666 : 0600);
    return File(made == -1 ? nullptr : fdopen(made, "wb"));
}

bool reaches_disk(std::FILE* file) { return fsync(fileno(file)) == 0; }

void copy_program(const fs::path& from, const fs::path& to) {
    std::error_code unlinked;
    fs::create_hard_link(from, to, unlinked);
    if (unlinked) fs::copy_file(from, to);
}

bool link_to_folder(const fs::path& target, const fs::path& link) {
    fs::create_directory_symlink(target, link);
    return true;
}

fs::path temporary_place(std::error_code& error) {
    const fs::path place = fs::temp_directory_path(error);
    return error ? place : fs::canonical(place, error);
}

bool make_private_folder(const fs::path& folder, std::error_code& error) {
    if (!fs::create_directory(folder, error)) return false;
    std::error_code ignored;
    fs::permissions(folder, fs::perms::owner_all, ignored);
    return true;
}

bool is_own_private_folder(const fs::path& folder) {
    struct stat status{};
    return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

std::vector<std::string> expanded(const std::string& word) { return {word}; }

}  // namespace testtape::os
