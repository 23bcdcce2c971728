#include "live/os/disk.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <thread>

#include "live/os/deadline.hpp"
#include "live/os/system.hpp"
#include "live/os/windows/api.hpp"

namespace testtape {
namespace {

namespace fs = std::filesystem;
using windows::last_error;

constexpr Ticks from_1601_to_1970 = std::chrono::seconds(11'644'473'600);

std::uint64_t joined(DWORD high, DWORD low) { return (std::uint64_t{high} << 32U) | low; }

/// A listing of the folder may lag behind a file that is being written, and a handle does not.
windows::Handle handle_for(const fs::path& path, DWORD access) {
    return windows::owned(CreateFileW(path.c_str(), access, windows::share_all, nullptr, OPEN_EXISTING,
                                      FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

HANDLE handle_of(std::FILE* file) { return windows::as_handle(_get_osfhandle(_fileno(file))); }

std::optional<FileMark> mark_of(HANDLE file) {
    BY_HANDLE_FILE_INFORMATION facts{};
    if (GetFileInformationByHandle(file, &facts) == 0 ||
        (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0)
        return std::nullopt;
    return FileMark{joined(facts.nFileIndexHigh, facts.nFileIndexLow),
                    joined(facts.nFileSizeHigh, facts.nFileSizeLow)};
}

void require_done(const fs::path& path, const std::error_code& error) {
    if (error) throw fs::filesystem_error("it cannot be reached", path, error);
}

/// A virus scanner, an indexer or a process that is just ending may hold a file for a moment.
std::error_code patiently(TimeLimit limit, const auto& work) {
    for (const Deadline end(limit); work() == 0; std::this_thread::sleep_for(wait_slice)) {
        const std::error_code error = last_error();
        const bool may_pass = error.value() == ERROR_SHARING_VIOLATION ||
                              error.value() == ERROR_ACCESS_DENIED || error.value() == ERROR_DIR_NOT_EMPTY;
        if (!may_pass || end.passed()) return error;
    }
    return {};
}

void remove_tree(const fs::path& path, std::error_code& first_error) {
    const DWORD attributes = GetFileAttributesW(path.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES) return;
    const bool is_folder = (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    std::error_code error;
    if (is_folder && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0) {
        for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(path, error), {}))
            remove_tree(entry, first_error);
    }
    if ((attributes & FILE_ATTRIBUTE_READONLY) != 0) SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_NORMAL);
    error = patiently(first_error ? TimeLimit::zero() : TimeLimit(500),
                      [&] { return is_folder ? RemoveDirectoryW(path.c_str()) : DeleteFileW(path.c_str()); });
    if (!first_error) first_error = error;
}

}  // namespace

std::optional<FileMark> FileMark::of(const fs::path& file) { return mark_of(handle_for(file, 0).get()); }

std::optional<FileMark> FileMark::of(std::FILE* file) { return mark_of(handle_of(file)); }

fs::file_time_type os::last_write_time(const fs::path& path, std::error_code& error) {
    const windows::Handle file = handle_for(path, FILE_READ_ATTRIBUTES);
    FILETIME time{};
    error = file && GetFileTime(file.get(), nullptr, nullptr, &time) != 0 ? std::error_code() : last_error();
    if (error) return fs::file_time_type::min();
    const Ticks since_1601(joined(time.dwHighDateTime, time.dwLowDateTime));
    return std::chrono::file_clock::from_sys(std::chrono::sys_time<Ticks>(since_1601 - from_1601_to_1970));
}

void os::last_write_time(const fs::path& path, fs::file_time_type time, std::error_code& error) {
    const auto since_1970 =
        std::chrono::floor<Ticks>(std::chrono::file_clock::to_sys(time).time_since_epoch());
    const auto ticks = static_cast<std::uint64_t>((since_1970 + from_1601_to_1970).count());
    const FILETIME written{static_cast<DWORD>(ticks), static_cast<DWORD>(ticks >> 32U)};
    const windows::Handle file = handle_for(path, FILE_WRITE_ATTRIBUTES);
    error =
        file && SetFileTime(file.get(), nullptr, nullptr, &written) != 0 ? std::error_code() : last_error();
}

fs::file_time_type os::last_write_time(const fs::path& path) {
    std::error_code error;
    const fs::file_time_type time = os::last_write_time(path, error);
    require_done(path, error);
    return time;
}

void os::last_write_time(const fs::path& path, fs::file_time_type time) {
    std::error_code error;
    os::last_write_time(path, time, error);
    require_done(path, error);
}

void os::remove_all(const fs::path& path, std::error_code& error) {
    error.clear();
    remove_tree(path, error);
}

void os::remove_all(const fs::path& path) {
    std::error_code error;
    os::remove_all(path, error);
    require_done(path, error);
}

void os::rename(const fs::path& from, const fs::path& to, std::error_code& error) {
    error = patiently(std::chrono::seconds(2),
                      [&] { return MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING); });
}

void os::rename(const fs::path& from, const fs::path& to) {
    std::error_code error;
    if (from != to) os::rename(from, to, error);
    require_done(to, error);
}

bool os::is_symlink(const fs::path& path, std::error_code& error) {
    WIN32_FIND_DATAW found{};
    HANDLE search = FindFirstFileW(path.c_str(), &found);
    error = search == INVALID_HANDLE_VALUE ? last_error() : std::error_code();
    if (!error) FindClose(search);
    // The folders of OneDrive are reparse points too.
    return (found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
           IsReparseTagNameSurrogate(found.dwReserved0) != 0;
}

fs::path os::canonical(const fs::path& path) {
    constexpr std::wstring_view lead = LR"(\\?\)";
    const windows::Handle file = handle_for(path, 0);
    std::wstring real(GetFinalPathNameByHandleW(file.get(), nullptr, 0, 0), 0);
    real.resize(GetFinalPathNameByHandleW(file.get(), real.data(), static_cast<DWORD>(real.size()), 0));
    const bool is_on_drive = real.starts_with(lead) && real.find(':') == lead.size() + 1;
    return is_on_drive ? fs::path(real.substr(lead.size())) : fs::canonical(path);
}

File os::open(const fs::path& file, Open how) {
    const bool reads = how == Open::read;
    const bool appends = how == Open::append;
    const DWORD access = reads     ? GENERIC_READ
                         : appends ? FILE_GENERIC_WRITE & ~DWORD{FILE_WRITE_DATA}
                                   : GENERIC_WRITE;
    windows::Handle handle = windows::owned(CreateFileW(
        file.c_str(), access, windows::share_all, how == Open::make_private ? windows::owner_only() : nullptr,
        reads     ? OPEN_EXISTING
        : appends ? OPEN_ALWAYS
                  : CREATE_NEW,
        FILE_ATTRIBUTE_NORMAL, nullptr));
    if (!handle) {
        const std::error_condition reason = last_error().default_error_condition();
        errno = reason.category() == std::generic_category() ? reason.value() : EACCES;
        return nullptr;
    }
    const int descriptor = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle.release()),
                                           _O_NOINHERIT | (reads ? _O_RDONLY : _O_WRONLY));
    return File(descriptor == -1 ? nullptr : _fdopen(descriptor, reads ? "rb" : "wb"));
}

bool os::reaches_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }

void os::copy_program(const fs::path& from, const fs::path& to) { fs::copy_file(from, to); }

bool os::link_to_folder(const fs::path& /*target*/, const fs::path& /*link*/) { return false; }

// TMP often has a short name, such as RUNNER~1, which .NET spells out.
fs::path os::temporary_place(std::error_code& error) {
    const fs::path place = fs::temp_directory_path(error);
    std::wstring whole(GetLongPathNameW(place.c_str(), nullptr, 0), 0);
    whole.resize(GetLongPathNameW(place.c_str(), whole.data(), static_cast<DWORD>(whole.size())));
    return whole.empty() ? place : fs::path(whole);
}

bool os::make_private_folder(const fs::path& folder, std::error_code& error) {
    if (CreateDirectoryW(folder.c_str(), windows::owner_only()) != 0) return true;
    if (GetLastError() != ERROR_ALREADY_EXISTS) error = last_error();
    return false;
}

// Each user has a folder for temporary files.
bool os::is_own_private_folder(const fs::path& folder) {
    return (GetFileAttributesW(folder.c_str()) & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) ==
           FILE_ATTRIBUTE_DIRECTORY;
}

std::vector<std::string> os::expanded(const std::string& word) {
    const std::size_t wildcard = word.find_first_of("*?", word.starts_with(R"(\\?\)") ? 4 : 0);
    if (wildcard == std::string::npos) return {word};
    const std::size_t start = word.find_last_of("/\\", wildcard) + 1;
    const std::size_t end = std::min(word.find_first_of("/\\", wildcard), word.size());
    std::vector<std::string> found;
    std::error_code error;
    for (const fs::path& entry :
         std::vector<fs::path>(fs::directory_iterator(word.substr(0, start) + ".", error), {})) {
        const std::string name = entry.filename().string();
        if (name.starts_with('.') || !matches_glob(word.substr(start, end - start), name)) continue;
        for (std::string& file : expanded(word.substr(0, start) + name + word.substr(end))) {
            if (fs::exists(file, error)) found.push_back(std::move(file));
        }
    }
    std::ranges::sort(found);
    return found.empty() ? std::vector{word} : found;
}

}  // namespace testtape
