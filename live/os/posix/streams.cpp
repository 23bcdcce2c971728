#include "live/os/streams.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "engine/contracts/error.hpp"

namespace testtape {
namespace {

int write_to(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t size = write(descriptor, bytes.data(), bytes.size());
        if (size < 0 && errno != EINTR) return errno;
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
    }
    return 0;
}

}  // namespace

// The signal is taken back, so that what it does stays as it is, for us and for the processes that we start.
int write_whole(std::FILE* stream, std::string_view bytes) {
    sigset_t broken_pipe;
    sigset_t former;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &former);
    const int error = write_to(fileno(stream), bytes);
    const timespec at_once{};
    if (error == EPIPE) sigtimedwait(&broken_pipe, nullptr, &at_once);
    pthread_sigmask(SIG_SETMASK, &former, nullptr);
    return error;
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

ProtocolStreams::ProtocolStreams()
    : input_(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)), output_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
    if (input_ < 0 || output_ < 0) throw Error("serve needs a standard input and a standard output");
    const int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (nothing > STDERR_FILENO) close(nothing);
    // Unlike SIG_IGN, a handler is not inherited by children.
    static_cast<void>(std::signal(SIGPIPE, [](int /*number*/) {}));
}

ProtocolStreams::~ProtocolStreams() {
    close(input_);
    close(output_);
}

std::size_t ProtocolStreams::read(std::span<char> out) {
    for (;;) {
        const ssize_t size = ::read(input_, out.data(), out.size());
        if (size >= 0 || errno != EINTR) return static_cast<std::size_t>(std::max<ssize_t>(size, 0));
    }
}

void ProtocolStreams::write(std::string_view bytes) const { write_to(output_, bytes); }

}  // namespace testtape
