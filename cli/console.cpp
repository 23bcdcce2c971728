#include "cli/console.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <system_error>

#include "cli/orders.hpp"
#include "engine/contracts/error.hpp"
#include "engine/secrets/secrets.hpp"
#include "engine/support/text.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace testtape::cli {
namespace {

/// Gives errno, or 0. The SIGPIPE of a closed pipe is taken back, so that what the signal does stays as it
/// is, for us and for the processes that we start.
int write_whole(std::FILE* stream, std::string_view bytes) {
#ifdef _WIN32
    const bool done = std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size();
    return done && std::fflush(stream) == 0 ? 0 : errno;
#else
    sigset_t broken_pipe;
    sigset_t former;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &former);
    int error = 0;
    while (!bytes.empty() && error == 0) {
        const ssize_t size = write(fileno(stream), bytes.data(), bytes.size());
        if (size >= 0) bytes.remove_prefix(static_cast<std::size_t>(size));
        if (size < 0 && errno != EINTR) error = errno;
    }
    const timespec at_once{};
    if (error == EPIPE) sigtimedwait(&broken_pipe, nullptr, &at_once);
    pthread_sigmask(SIG_SETMASK, &former, nullptr);
    return error;
#endif
}

class StandardStream {
public:
    explicit StandardStream(std::FILE* stream) : stream_(stream) {}

    /// Gives errno, or 0.
    int write(std::string_view text) {
        const std::lock_guard lock(mutex_);
        if (closed_) return 0;
        const int error = write_whole(stream_, guard_.defused(text));
        closed_ = error == EPIPE;
        return closed_ ? 0 : error;
    }

    void allow_annotations() {
        const std::lock_guard lock(mutex_);
        guard_.allow_annotations();
    }

    bool is_closed() {
        const std::lock_guard lock(mutex_);
        return closed_;
    }

private:
    std::FILE* stream_;
    std::mutex mutex_;
    OrderGuard guard_;
    bool closed_ = false;
};

StandardStream& standard_output() {
    static StandardStream stream(stdout);
    return stream;
}

}  // namespace

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

void print(std::string_view result) {
    if (const int error =
            standard_output().write(secrets::known().masked(std::string(result), secrets::Text::name));
        error != 0)
        throw Error("standard output cannot be written: " + std::generic_category().message(error));
}

void allow_annotations() { standard_output().allow_annotations(); }

bool output_is_closed() { return standard_output().is_closed(); }

void tell(std::string_view message) { advise("testtape: " + printable(message) + "\n"); }

void advise(std::string_view lines) {
    static StandardStream standard_error(stderr);
    standard_error.write(secrets::known().masked(std::string(lines), secrets::Text::logged));
}

bool prints_to_terminal() { return isatty(fileno(stdout)) != 0; }

bool tells_to_terminal() { return isatty(fileno(stderr)) != 0; }

bool wants_colour() {
    return prints_to_terminal() && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
}

}  // namespace testtape::cli
