#include "live/os/fifo.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "engine/contracts/error.hpp"

namespace testtape {

Fifo::Fifo(const std::filesystem::path& path) {
    // Being a writer too, it meets no end of file between two others.
    if (mkfifo(path.c_str(), S_IRUSR | S_IWUSR) == 0) file_.reset(std::fopen(path.c_str(), "r+e"));
    if (!file_ || fcntl(fileno(file_.get()), F_SETFL, O_NONBLOCK) == -1) {
        throw Error(fmt::format("{}: no pipe can be made there: {}", path.string(),
                                std::generic_category().message(errno)));
    }
#ifdef F_SETPIPE_SZ
    fcntl(fileno(file_.get()), F_SETPIPE_SZ, 1024 * 1024);  // So that tests seldom wait for us.
#endif
}

void Fifo::catch_up(const std::function<void(std::string_view)>& take) {
    constexpr int most_reads = 128;
    std::array<char, 65536> chunk;
    for (int reads = 0; reads < most_reads; ++reads) {
        const ssize_t size = read(fileno(file_.get()), chunk.data(), chunk.size());
        if (size <= 0) return;
        take({chunk.data(), static_cast<std::size_t>(size)});
    }
}

}  // namespace testtape
