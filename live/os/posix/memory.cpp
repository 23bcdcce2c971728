#include "live/os/memory.hpp"

#include <algorithm>
#include <fstream>
#include <string>

namespace testtape::run {
namespace {

/// The number after a word in a file, or its first if the word is empty.
std::optional<std::uint64_t> number_in(const char* path, std::string_view after = {}) {
    std::ifstream file(path);
    for (std::string word; word != after && file >> word;) {
    }
    std::uint64_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

}  // namespace

std::optional<std::uint64_t> available_memory() {
    const auto kibibytes = number_in("/proc/meminfo", "MemAvailable:");
    if (!kibibytes) return std::nullopt;
    const auto limit = number_in("/sys/fs/cgroup/memory.max");
    // The rest of what a container uses is mostly cached files, which give way.
    const auto used = number_in("/sys/fs/cgroup/memory.stat", "anon");
    return limit && used ? std::min(*kibibytes * 1024, *limit - std::min(*limit, *used)) : *kibibytes * 1024;
}

}  // namespace testtape::run
