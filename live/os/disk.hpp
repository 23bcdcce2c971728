#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "engine/support/files.hpp"

// What the standard library cannot do with files, or does wrongly on one system.

namespace testtape::os {

#ifdef _WIN32
// There, its times have whole seconds only.
std::filesystem::file_time_type last_write_time(const std::filesystem::path& path);
std::filesystem::file_time_type last_write_time(const std::filesystem::path& path, std::error_code& error);
void last_write_time(const std::filesystem::path& path, std::filesystem::file_time_type time);
void last_write_time(const std::filesystem::path& path, std::filesystem::file_time_type time,
                     std::error_code& error);

// It would empty the folder that a junction leads to, and stop at a file that is read-only.
void remove_all(const std::filesystem::path& path);
void remove_all(const std::filesystem::path& path, std::error_code& error);

// It would fail while a virus scanner looks at either file.
void rename(const std::filesystem::path& from, const std::filesystem::path& to);
void rename(const std::filesystem::path& from, const std::filesystem::path& to, std::error_code& error);

// It knows neither junctions nor symbolic links.
bool is_symlink(const std::filesystem::path& path, std::error_code& error);
std::filesystem::path canonical(const std::filesystem::path& path);
#else
using std::filesystem::canonical;
using std::filesystem::is_symlink;
using std::filesystem::last_write_time;
using std::filesystem::remove_all;
using std::filesystem::rename;
#endif

enum class Open : std::uint8_t {
    read,
    append,        ///< It is made if it is missing. Processes may write to it at once.
    make,          ///< It must not exist.
    make_private,  ///< The same, and no other user can read it.
};

/// Null if that fails, with the reason in errno. No child inherits it, and others may rename or remove it.
File open(const std::filesystem::path& file, Open how);

/// Waits until what was written is on the disk.
bool reaches_disk(std::FILE* file);

/// A file that is of its own, and can be removed while the original runs. Throws.
void copy_program(const std::filesystem::path& from, const std::filesystem::path& to);

/// Whether it was made: on Windows an ordinary user cannot make one.
bool link_to_folder(const std::filesystem::path& target, const std::filesystem::path& link);

/// The folder for temporary files, by the name that other programs will give it.
std::filesystem::path temporary_place(std::error_code& error);

/// Makes a folder that no other user can read. False if it exists, or with an error.
bool make_private_folder(const std::filesystem::path& folder, std::error_code& error);

/// Nobody else can have put anything into such a folder, and it is no link.
bool is_own_private_folder(const std::filesystem::path& folder);

/// The files that `*` and `?` in an argument stand for, where the shell has left that to us. Else the word.
std::vector<std::string> expanded(const std::string& word);

}  // namespace testtape::os

namespace testtape {

/// How far a file had been written at some moment.
struct FileMark {
    std::uint64_t inode = 0;
    std::uint64_t size = 0;
    bool operator==(const FileMark&) const = default;

    /// Nothing unless it is an ordinary file.
    static std::optional<FileMark> of(const std::filesystem::path& file);
    static std::optional<FileMark> of(std::FILE* file);
};

}  // namespace testtape
