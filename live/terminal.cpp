#include "live/terminal.hpp"

#include <cerrno>
#include <cstdio>
#include <mutex>
#include <system_error>
#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/secrets/secrets.hpp"
#include "engine/support/text.hpp"
#include "live/orders.hpp"
#include "live/os/streams.hpp"
#include "live/os/system.hpp"

namespace testtape {
namespace {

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

bool& is_as_in_a_pipe() {
    static bool plain = false;
    return plain;
}

StandardStream& standard_output() {
    static StandardStream stream(stdout);
    return stream;
}

StandardStream& standard_error() {
    static StandardStream stream(stderr);
    return stream;
}

class Status {
public:
    void show(std::string line) {
        const std::lock_guard lock(mutex_);
        line_ = std::move(line);
        if (!tells_to_terminal() || environment("TERM") == "dumb" || (line_.empty() && !shown_)) return;
        shown_ = !line_.empty();
        // The terminal is told to cut the line at its edge, since one that wraps cannot be written over.
        standard_error().write("\r\x1b[K\x1b[?7l" + line_ + "\x1b[?7h");
    }

    void wipe() {
        const std::lock_guard lock(mutex_);
        if (std::exchange(shown_, false)) standard_error().write("\r\x1b[K");
    }

    std::string line() {
        const std::lock_guard lock(mutex_);
        return line_;
    }

private:
    std::mutex mutex_;
    std::string line_;
    bool shown_ = false;
};

Status& current_status() {
    static Status status;
    return status;
}

}  // namespace

void print(std::string_view result) {
    current_status().wipe();
    if (const int error =
            standard_output().write(secrets::known().masked(std::string(result), secrets::Text::name));
        error != 0)
        throw Error("standard output cannot be written: " + std::generic_category().message(error));
}

void allow_annotations() { standard_output().allow_annotations(); }

void relay(std::string_view text, bool aside) {
    write_whole(aside ? stderr : stdout, secrets::known().masked(std::string(text), secrets::Text::logged));
}

void print_as_in_a_pipe() { is_as_in_a_pipe() = true; }

bool output_is_closed() { return standard_output().is_closed(); }

void tell(std::string_view message) { advise("testtape: " + printable(message) + "\n"); }

void advise(std::string_view lines) {
    current_status().wipe();
    standard_error().write(secrets::known().masked(std::string(lines), secrets::Text::logged));
}

void show_status(std::string_view line) {
    current_status().show(printable(secrets::known().masked(std::string(line), secrets::Text::logged)));
}

std::string last_status() { return current_status().line(); }

bool prints_to_terminal() { return !is_as_in_a_pipe() && is_terminal(stdout); }

bool tells_to_terminal() { return !is_as_in_a_pipe() && is_terminal(stderr); }

bool wants_colour() {
    return prints_to_terminal() && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
}

}  // namespace testtape
