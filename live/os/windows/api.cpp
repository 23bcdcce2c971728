#include "live/os/windows/api.hpp"

#include <sddl.h>

#include <array>

#include "engine/contracts/error.hpp"

namespace testtape::windows {
namespace {

void require_answer(BOOL answered) {
    if (answered == 0) throw Error("Windows does not say who the user is: " + last_error().message());
}

/// Of TokenUser or TokenOwner, which both start with its address.
std::wstring account_of(TOKEN_INFORMATION_CLASS role) {
    HANDLE token = nullptr;
    require_answer(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token));
    const Handle closer(token);
    std::array<PSID, SECURITY_MAX_SID_SIZE> room{};
    DWORD size = sizeof room;
    wchar_t* text = nullptr;
    require_answer(GetTokenInformation(token, role, static_cast<void*>(room.data()), size, &size));
    require_answer(ConvertSidToStringSidW(room.front(), &text));
    std::wstring account = text;
    LocalFree(text);
    return account;
}

PSECURITY_DESCRIPTOR descriptor_for_user() {
    const std::wstring text =
        L"O:" + account_of(TokenOwner) + L"D:P(A;OICI;FA;;;SY)(A;OICI;FA;;;" + account_of(TokenUser) + L")";
    PSECURITY_DESCRIPTOR descriptor = nullptr;
    require_answer(ConvertStringSecurityDescriptorToSecurityDescriptorW(text.c_str(), SDDL_REVISION_1,
                                                                        &descriptor, nullptr));
    return descriptor;
}

}  // namespace

std::wstring wide(std::string_view utf8) {
    const int size = static_cast<int>(utf8.size());
    std::wstring utf16(utf8.size(), 0);
    utf16.resize(
        static_cast<std::size_t>(MultiByteToWideChar(CP_UTF8, 0, std::data(utf8), size, utf16.data(), size)));
    return utf16;
}

std::string narrow(std::wstring_view utf16) {
    const int size = static_cast<int>(utf16.size());
    std::string utf8(3 * utf16.size(), 0);
    utf8.resize(static_cast<std::size_t>(
        WideCharToMultiByte(CP_UTF8, 0, std::data(utf16), size, utf8.data(), 3 * size, nullptr, nullptr)));
    return utf8;
}

SECURITY_ATTRIBUTES* owner_only() {
    static SECURITY_ATTRIBUTES attributes{sizeof attributes, descriptor_for_user(), FALSE};
    return &attributes;
}

}  // namespace testtape::windows
