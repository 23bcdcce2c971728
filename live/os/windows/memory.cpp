#include "live/os/memory.hpp"

#include "live/os/windows/api.hpp"

namespace testtape::run {

std::optional<std::uint64_t> available_memory() {
    MEMORYSTATUSEX status{.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) != 0 ? std::optional(status.ullAvailPhys) : std::nullopt;
}

}  // namespace testtape::run
