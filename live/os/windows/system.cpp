#include "live/os/system.hpp"

#include "live/os/windows/api.hpp"
// These need windows.h first.
#include <fcntl.h>
#include <fmt/format.h>
#include <io.h>
#include <winternl.h>

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <cwchar>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"

// The C runtime would put file names in place of `*` in any argument, such as a filter.
extern "C" {
// NOLINTNEXTLINE(readability-identifier-naming): the runtime's name
int _dowildcard = 0;
}

namespace testtape {
namespace {

/// The manifest allows paths of over 260 characters only where an administrator has done so too. The flag
/// that both lead to is the top bit of the fourth byte of the process's environment block.
void allow_long_paths() {
    PROCESS_BASIC_INFORMATION basics{};
    if (NtQueryInformationProcess(GetCurrentProcess(), ProcessBasicInformation, &basics, sizeof basics,
                                  nullptr) == 0)
        basics.PebBaseAddress->Reserved2[0] |= 0x80U;
}

/// The length of the part at the start of a pattern that stands for this character; 0 if it does not.
std::size_t part_for(std::wstring_view pattern, wchar_t letter) {
    const std::size_t end = pattern.starts_with('[') ? pattern.find(']', 2) : npos;
    if (end == npos) return !pattern.empty() && (pattern[0] == '?' || pattern[0] == letter) ? 1 : 0;
    const bool negated = pattern[1] == '!';
    bool is_listed = false;
    for (std::size_t at = negated ? 2 : 1; at < end; ++at) {
        const wchar_t first = pattern[at];
        if (at + 2 < end && pattern[at + 1] == '-') at += 2;
        is_listed |= first <= letter && letter <= pattern[at];
    }
    return is_listed != negated ? end + 1 : 0;
}

std::wstring comparable(const std::filesystem::path& path) {
    return windows::wide(upper_cased(path.generic_string()));
}

}  // namespace

void prepare_process() {
    // libarchive gives the names in an archive in the locale's encoding.
    static_cast<void>(std::setlocale(LC_CTYPE, ".UTF8"));
    _set_fmode(_O_BINARY);
    for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
    allow_long_paths();
}

std::optional<std::string> environment_if_set(const std::string& name) {
    const wchar_t* value = _wgetenv(windows::wide(name).c_str());
    return value != nullptr ? std::optional(windows::narrow(value)) : std::nullopt;
}

void set_environment(const std::string& name, const std::string& value) {
    _wputenv_s(windows::wide(name).c_str(), windows::wide(value).c_str());
}

Variables whole_environment() {
    Variables variables;
    wchar_t* const block = GetEnvironmentStringsW();
    for (const wchar_t* entry = block; *entry != 0; entry += std::wcslen(entry) + 1) {
        const std::string text = windows::narrow(entry);
        // cmd keeps its own state under names such as =C: and =ExitCode.
        if (const std::size_t sign = text.find('='); sign != 0 && sign != npos)
            variables.emplace(text.substr(0, sign), text.substr(sign + 1));
    }
    FreeEnvironmentStringsW(block);
    return variables;
}

std::string user_name() { return environment("USERNAME"); }

bool may_write_in(const std::filesystem::path& folder) {
    return windows::owned(CreateFileW(folder.c_str(), FILE_ADD_FILE, windows::share_all, nullptr,
                                      OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr)) != nullptr;
}

bool matches_glob(const std::string& pattern, const std::filesystem::path& path) {
    const std::wstring wanted = comparable(pattern);
    const std::wstring text = comparable(path);
    std::size_t at = 0;
    std::size_t after_star = npos;
    for (std::size_t next = 0, covered = 0; next < text.size();) {
        if (at < wanted.size() && wanted[at] == '*') {
            after_star = ++at;
            covered = next;
        } else if (const std::size_t part = part_for(std::wstring_view(wanted).substr(at), text[next]);
                   part > 0) {
            at += part;
            ++next;
        } else if (after_star != npos) {
            at = after_star;
            next = ++covered;
        } else {
            return false;
        }
    }
    return wanted.find_first_not_of('*', at) == npos;
}

void* address_in_library(const std::filesystem::path& library, const char* name) {
    HMODULE loaded = LoadLibraryExW(library.c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
    const FARPROC address = loaded != nullptr ? GetProcAddress(loaded, name) : nullptr;
    if (address == nullptr)
        throw Error(fmt::format("{}: {}", library.string(), windows::last_error().message()));
    return reinterpret_cast<void*>(address);
}

}  // namespace testtape
