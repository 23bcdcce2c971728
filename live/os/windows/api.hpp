#pragma once

#include <windows.h>

#include <bit>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>

// What every call of Windows needs.

namespace testtape::windows {

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

/// Null for either of the two values that mean failure.
inline Handle owned(HANDLE handle) { return Handle(handle == INVALID_HANDLE_VALUE ? nullptr : handle); }

/// From the number that the C runtime, or a header of every system, keeps it as.
inline HANDLE as_handle(std::intptr_t number) { return std::bit_cast<HANDLE>(number); }

inline std::error_code last_error() { return {static_cast<int>(GetLastError()), std::system_category()}; }

inline constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

std::wstring wide(std::string_view utf8);
std::string narrow(std::wstring_view utf16);

/// For an object that only this user can open, with all that is made in it.
SECURITY_ATTRIBUTES* owner_only();

}  // namespace testtape::windows
