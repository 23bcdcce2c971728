#include "cli/serve/channel.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <utility>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"

namespace testtape::cli {
namespace {

constexpr std::size_t header_limit = 1024;
constexpr std::string_view length_header = "CONTENT-LENGTH:";

/// Unlike SIG_IGN, a handler is not inherited by children.
extern "C" void outlive_signal(int /*number*/) {}

/// Anywhere in the line, since the rest of a body with a wrong length may stand before it.
std::size_t find_length_header(std::string_view line) {
    const auto same = [](char a, char b) { return equal_ignoring_case({&a, 1}, {&b, 1}); };
    const auto found = std::ranges::find_end(line, length_header, same);
    return found.empty() ? npos : static_cast<std::size_t>(found.begin() - line.begin());
}

bool is_header(std::string_view line) {
    const auto in_name = [](char c) { return c == '-' || std::isalnum(static_cast<unsigned char>(c)) != 0; };
    return contains(line, ":") && std::ranges::all_of(line.substr(0, line.find(':')), in_name);
}

}  // namespace

Channel::Channel()
    : input_(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)), output_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
    if (input_ < 0 || output_ < 0) throw Error("serve needs a standard input and a standard output");
    const int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (nothing > STDERR_FILENO) close(nothing);
    static_cast<void>(std::signal(SIGPIPE, outlive_signal));
}

Channel::~Channel() {
    close(input_);
    close(output_);
}

std::size_t Channel::read(std::span<char> out) {
    for (;;) {
        const ssize_t size = ::read(input_, out.data(), out.size());
        if (size >= 0 || errno != EINTR) return static_cast<std::size_t>(std::max<ssize_t>(size, 0));
    }
}

/// Only the end of a long one.
std::optional<std::string> Channel::next_line() {
    std::string line;
    while (!bytes_.at_end()) {
        const std::string_view seen = bytes_.ahead(1);
        const std::size_t end = seen.find('\n');
        line += bytes_.take(end == npos ? seen.size() : end + 1);
        if (line.size() > header_limit) line.erase(0, line.size() - header_limit);
        if (end != npos) return line;
    }
    return std::nullopt;
}

std::optional<Frame> Channel::receive() {
    std::optional<std::string> length;
    bool any_header = false;
    while (const auto whole = next_line()) {
        const std::string_view line = trim(*whole);
        const auto at = find_length_header(line);
        if (at != npos && (!lost_ || parse_integer(trim(line.substr(at + length_header.size()))))) {
            length = trim(line.substr(at + length_header.size()));
            lost_ = false;
        } else if (line.empty() && length) {
            break;
        } else if (!lost_ && (line.empty() ? any_header : !is_header(line))) {
            lost_ = true;
            return Frame{.fault = "a message must begin with a Content-Length header"};
        }
        any_header = any_header || !line.empty();
        if (bytes_.at_end()) return std::nullopt;
    }
    if (!length) return std::nullopt;
    const std::int64_t size = parse_integer(*length).value_or(-1);
    if (size < 0) {
        lost_ = true;
        return Frame{.fault = fmt::format("Content-Length must be a number of bytes, and not {}",
                                          shortened(*length, 40))};
    }
    if (std::cmp_greater(size, message_limit)) {
        // The length may be wrong too, so the body is searched like any other stray text.
        lost_ = true;
        return Frame{.fault = fmt::format("the message has {} bytes, and the limit is {}",
                                          grouped(static_cast<std::size_t>(size)), grouped(message_limit))};
    }
    Frame frame{std::string(bytes_.take(static_cast<std::size_t>(size)))};
    return std::cmp_equal(frame.text.size(), size) ? std::optional(std::move(frame)) : std::nullopt;
}

void Channel::send(std::string_view text) {
    const std::string frame = fmt::format("Content-Length: {}\r\n\r\n{}", text.size(), text);
    const std::lock_guard lock(sending_);
    for (std::string_view rest = frame; !rest.empty();) {
        const ssize_t size = write(output_, rest.data(), rest.size());
        if (size < 0 && errno != EINTR) return;
        rest.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
    }
}

}  // namespace testtape::cli
