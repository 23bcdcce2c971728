// std::filesystem lists a folder with these three. MinGW's own stop at paths of 260 characters.

#include <dirent.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <memory>

#include "live/os/windows/api.hpp"

namespace {

struct OpenFolder {
    HANDLE search = INVALID_HANDLE_VALUE;
    WIN32_FIND_DATAW found{};
    bool is_taken = false;
    _wdirent entry{};
};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the runtime's names
extern "C" {

_WDIR* _wopendir(const wchar_t* path) {
    auto folder = std::make_unique<OpenFolder>();
    if (*path != 0) {
        folder->search = FindFirstFileExW((std::filesystem::path(path) / "*").c_str(), FindExInfoBasic,
                                          &folder->found, FindExSearchNameMatch, nullptr, 0);
    }
    if (folder->search != INVALID_HANDLE_VALUE) return reinterpret_cast<_WDIR*>(folder.release());
    const DWORD error = *path != 0 ? GetLastError() : ERROR_PATH_NOT_FOUND;
    errno = error == ERROR_ACCESS_DENIED ? EACCES : error == ERROR_DIRECTORY ? ENOTDIR : ENOENT;
    return nullptr;
}

_wdirent* _wreaddir(_WDIR* handle) {
    auto& folder = *reinterpret_cast<OpenFolder*>(handle);
    if (folder.is_taken && FindNextFileW(folder.search, &folder.found) == 0) {
        if (GetLastError() != ERROR_NO_MORE_FILES) errno = EIO;
        return nullptr;
    }
    folder.is_taken = true;
    std::ranges::copy(folder.found.cFileName, folder.entry.d_name);
    return &folder.entry;
}

int _wclosedir(_WDIR* handle) {
    const std::unique_ptr<OpenFolder> folder(reinterpret_cast<OpenFolder*>(handle));
    return FindClose(folder->search) != 0 ? 0 : -1;
}
}
// NOLINTEND(readability-identifier-naming)
