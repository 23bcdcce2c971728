#include "live/os/processes.hpp"

#include "live/os/windows/api.hpp"
// These need windows.h first.
#include <shellapi.h>
#include <winternl.h>

namespace testtape {
namespace {

windows::Handle process_with(ULONG_PTR id, DWORD access = 0) {
    return windows::owned(
        OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | access, FALSE, static_cast<DWORD>(id)));
}

/// 0 if it has ended.
std::uint64_t start_of(const windows::Handle& process) {
    FILETIME start{};
    FILETIME other{};
    DWORD code = 0;
    const bool runs = GetExitCodeProcess(process.get(), &code) != 0 && code == STILL_ACTIVE &&
                      GetProcessTimes(process.get(), &start, &other, &other, &other) != 0;
    return runs ? (std::uint64_t{start.dwHighDateTime} << 32U) | start.dwLowDateTime : 0;
}

template <class Value>
Value value_in(const windows::Handle& process, const void* address) {
    Value value{};
    return ReadProcessMemory(process.get(), address, &value, sizeof value, nullptr) != 0 ? value : Value{};
}

std::wstring text_in(const windows::Handle& process, const UNICODE_STRING& place) {
    std::wstring text(place.Length / sizeof(wchar_t), 0);
    return ReadProcessMemory(process.get(), place.Buffer, text.data(), place.Length, nullptr) != 0 ? text
                                                                                                   : L"";
}

std::vector<std::string> words_in_line(const std::wstring& line) {
    int count = 0;
    wchar_t** const split = line.empty() ? nullptr : CommandLineToArgvW(line.c_str(), &count);
    std::vector<std::string> words(static_cast<std::size_t>(count));
    for (std::size_t i = 0; i < words.size(); ++i) words[i] = windows::narrow(split[i]);
    LocalFree(static_cast<void*>(split));
    return words;
}

}  // namespace

std::optional<ProcessFacts> ProcessFacts::of(int id) {
    const windows::Handle process = process_with(static_cast<DWORD>(id), PROCESS_VM_READ);
    const std::uint64_t start = process ? start_of(process) : 0;
    PROCESS_BASIC_INFORMATION basics{};
    if (start == 0 || NtQueryInformationProcess(process.get(), ProcessBasicInformation, &basics,
                                                sizeof basics, nullptr) != 0)
        return std::nullopt;
    // A later process may have the id of a parent that has ended.
    const std::uint64_t parents_start = start_of(process_with(basics.InheritedFromUniqueProcessId));
    const auto parameters = value_in<RTL_USER_PROCESS_PARAMETERS>(
        process, value_in<PEB>(process, basics.PebBaseAddress).ProcessParameters);
    return ProcessFacts{.parent = parents_start != 0 && parents_start <= start
                                      ? static_cast<int>(basics.InheritedFromUniqueProcessId)
                                      : 0,
                        .beginning = std::to_string(start),
                        .program = text_in(process, parameters.ImagePathName),
                        .words = words_in_line(text_in(process, parameters.CommandLine))};
}

}  // namespace testtape
