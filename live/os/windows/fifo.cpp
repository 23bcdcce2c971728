#include "live/os/fifo.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "engine/contracts/error.hpp"
#include "live/os/disk.hpp"

namespace testtape {

Fifo::Fifo(const std::filesystem::path& path) {
    if (os::open(path, os::Open::make)) file_ = os::open(path, os::Open::read);
    if (!file_)
        throw Error(
            fmt::format("{}: cannot be made: {}", path.string(), std::generic_category().message(errno)));
}

// Unlike a pipe, a file can hold any amount at the end, so it is read whole.
void Fifo::catch_up(const std::function<void(std::string_view)>& take) {
    std::array<char, 65536> chunk;
    static_cast<void>(std::fseek(file_.get(), 0, SEEK_CUR));  // Forgets that it was at the end.
    for (std::size_t size = chunk.size(); size == chunk.size();) {
        size = std::fread(chunk.data(), 1, chunk.size(), file_.get());
        if (size > 0) take({chunk.data(), size});
    }
}

}  // namespace testtape
