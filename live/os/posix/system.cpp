#include "live/os/system.hpp"

#include <dlfcn.h>
#include <fnmatch.h>
#include <pwd.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cstdlib>

#include "engine/contracts/error.hpp"
#include "engine/support/slices.hpp"

namespace testtape {

void prepare_process() {
    // libarchive gives the names in an archive in the locale's encoding.
    static_cast<void>(std::setlocale(LC_CTYPE, "C.UTF-8"));
    // Unlike SIG_IGN, a handler is not left to children.
    if (std::signal(SIGXFSZ, [](int /*number*/) {}) == SIG_IGN)
        static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

std::optional<std::string> environment_if_set(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

void set_environment(const std::string& name, const std::string& value) {
    setenv(name.c_str(), value.c_str(), 1);
}

Variables whole_environment() {
    Variables variables;
    for (char** entry = environ; *entry != nullptr; ++entry)
        variables.emplace(before(*entry, "="), after(*entry, "="));
    return variables;
}

std::string user_name() {
    const passwd* user = getpwuid(geteuid());
    return user != nullptr ? user->pw_name : "";
}

bool may_write_in(const std::filesystem::path& folder) { return access(folder.c_str(), W_OK | X_OK) == 0; }

bool matches_glob(const std::string& pattern, const std::filesystem::path& path) {
    return fnmatch(pattern.c_str(), path.c_str(), 0) == 0;
}

void* address_in_library(const std::filesystem::path& library, const char* name) {
    void* const loaded = dlopen(library.c_str(), RTLD_LAZY);
    void* const address = loaded != nullptr ? dlsym(loaded, name) : nullptr;
    if (address == nullptr) throw Error(dlerror());
    return address;
}

}  // namespace testtape
