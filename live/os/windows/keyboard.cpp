#include "live/os/keyboard.hpp"

#include <thread>

#include "live/os/windows/api.hpp"

namespace testtape {
namespace {

std::optional<char> next_byte(HANDLE input) {
    char byte = 0;
    DWORD count = 0;
    return ReadFile(input, &byte, 1, &count, nullptr) != 0 && count == 1 ? std::optional(byte) : std::nullopt;
}

std::optional<char> waiting_key(HANDLE input) {
    DWORD count = 0;
    for (INPUT_RECORD record{}; GetNumberOfConsoleInputEvents(input, &count) != 0 && count > 0 &&
                                ReadConsoleInputW(input, &record, 1, &count) != 0;) {
        const KEY_EVENT_RECORD& key = record.Event.KeyEvent;
        const wchar_t letter = key.uChar.UnicodeChar;
        if (record.EventType == KEY_EVENT && key.bKeyDown != 0 && letter != 0 && letter < 0x80)
            return letter == '\r' ? '\n' : static_cast<char>(letter);
    }
    const bool has_more = GetFileType(input) == FILE_TYPE_DISK ||
                          (PeekNamedPipe(input, nullptr, 0, nullptr, &count, nullptr) != 0 && count > 0);
    return has_more ? next_byte(input) : std::nullopt;
}

}  // namespace

std::optional<char> key_within(TimeLimit limit) {
    for (const Deadline end(limit);; std::this_thread::sleep_for(wait_slice)) {
        const auto key = waiting_key(GetStdHandle(STD_INPUT_HANDLE));
        if (key || end.passed()) return key;
    }
}

std::string typed_line() {
    constexpr DWORD longest = 8192;
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    std::wstring typed(longest, 0);
    std::string line;
    if (DWORD count = 0; ReadConsoleW(input, typed.data(), longest, &count, nullptr) != 0) {
        line = windows::narrow({typed.data(), count});
    } else {
        for (auto next = next_byte(input); next && next != '\n'; next = next_byte(input)) line += *next;
    }
    return line.substr(0, line.find_first_of("\r\n"));
}

}  // namespace testtape
