#include "live/os/keyboard.hpp"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <thread>

#include "live/os/interrupt.hpp"

namespace testtape {

std::optional<char> key_within(TimeLimit limit) {
    const InterruptGuard guard;
    termios usual{};
    const bool is_terminal = tcgetattr(STDIN_FILENO, &usual) == 0;
    // To touch the terminal from the background would stop us.
    if (const pid_t owner = tcgetpgrp(STDIN_FILENO); !is_terminal || owner == -1 || owner == getpgrp()) {
        termios by_key = usual;
        by_key.c_lflag &= ~tcflag_t{ICANON | ECHO};
        by_key.c_cc[VMIN] = 1;
        if (is_terminal) tcsetattr(STDIN_FILENO, TCSANOW, &by_key);
        pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
        const int ready = poll(&input, 1, static_cast<int>(limit.count()));
        char key = 0;
        const bool has_key = ready > 0 && read(STDIN_FILENO, &key, 1) == 1;
        if (is_terminal) tcsetattr(STDIN_FILENO, TCSANOW, &usual);
        if (has_key) return key;
        if (ready <= 0) return std::nullopt;
    }
    std::this_thread::sleep_for(limit);
    return std::nullopt;
}

std::string typed_line() {
    std::string line;
    for (char next = 0; read(STDIN_FILENO, &next, 1) == 1 && next != '\n';) line += next;
    return line;
}

}  // namespace testtape
