#include "live/os/streams.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <cerrno>

#include "engine/contracts/error.hpp"
#include "live/os/interrupt.hpp"
#include "live/os/windows/api.hpp"

namespace testtape {
namespace {

constexpr std::size_t largest_write = 16'384;

HANDLE handle_behind(int descriptor) { return windows::as_handle(_get_osfhandle(descriptor)); }

template <class Text>
int write_with(const auto& write, HANDLE output, Text text) {
    for (DWORD count = 0; !text.empty(); text.remove_prefix(count)) {
        if (write(output, text.data(), static_cast<DWORD>(std::min(text.size(), largest_write)), &count,
                  nullptr) != 0)
            continue;
        const DWORD error = GetLastError();
        if (error == ERROR_NO_DATA || error == ERROR_BROKEN_PIPE || error == ERROR_PIPE_NOT_CONNECTED)
            return EPIPE;
        return error == ERROR_DISK_FULL ? ENOSPC : EIO;
    }
    return 0;
}

int private_copy_of(std::FILE* stream) {
    const int copy = _dup(_fileno(stream));
    if (copy < 0) throw Error("serve needs a standard input and a standard output");
    SetHandleInformation(handle_behind(copy), HANDLE_FLAG_INHERIT, 0);
    return copy;
}

}  // namespace

// A console takes UTF-16 whatever its code page is.
int write_whole(std::FILE* stream, std::string_view bytes) {
    HANDLE output = handle_behind(_fileno(stream));
    if (DWORD mode = 0; GetConsoleMode(output, &mode) != 0)
        return write_with<std::wstring_view>(WriteConsoleW, output, windows::wide(bytes));
    return write_with(WriteFile, output, bytes);
}

// One that cannot be made to read escape sequences does not count.
bool is_terminal(std::FILE* stream) {
    HANDLE output = handle_behind(_fileno(stream));
    DWORD mode = 0;
    return GetConsoleMode(output, &mode) != 0 &&
           SetConsoleMode(output, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

ProtocolStreams::ProtocolStreams() : input_(private_copy_of(stdin)), output_(private_copy_of(stdout)) {
    const int nothing = _open("NUL", _O_RDWR);
    _dup2(nothing, _fileno(stdin));
    _dup2(_fileno(stderr), _fileno(stdout));
    _close(nothing);
}

ProtocolStreams::~ProtocolStreams() {
    _close(input_);
    _close(output_);
}

std::size_t ProtocolStreams::read(std::span<char> out) {
    DWORD count = 0;
    const auto most = static_cast<DWORD>(std::min(out.size(), largest_write));
    return ReadFile(handle_behind(input_), out.data(), most, &count, nullptr) != 0 ? count : 0;
}

void ProtocolStreams::write(std::string_view bytes) const {
    if (write_with(WriteFile, handle_behind(output_), bytes) == EPIPE) interrupt_self();
}

}  // namespace testtape
