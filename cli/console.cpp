#include "cli/console.hpp"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "engine/contracts/error.hpp"
#include "engine/support/text.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace testtape::cli {

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

void print(std::string_view result) {
    if (std::fwrite(result.data(), 1, result.size(), stdout) != result.size() || std::fflush(stdout) != 0) {
        throw Error("standard output cannot be written: " + std::generic_category().message(errno));
    }
}

void tell(std::string_view message) { advise("testtape: " + printable(message) + "\n"); }

void advise(std::string_view lines) { static_cast<void>(std::fwrite(lines.data(), 1, lines.size(), stderr)); }

bool prints_to_terminal() { return isatty(fileno(stdout)) != 0; }

bool tells_to_terminal() { return isatty(fileno(stderr)) != 0; }

bool wants_colour() {
    return prints_to_terminal() && environment("NO_COLOR").empty() && environment("TERM") != "dumb";
}

}  // namespace testtape::cli
